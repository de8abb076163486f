"""The poems that tests and benchmarks read: the outside corpus and the project's own samples."""

import csv
import os
from pathlib import Path

import pytest

from scoring.markup import parse

ROOT = Path(__file__).resolve().parent.parent
CORPUS = (ROOT / os.environ.get("REMIXCMS_CORPUS", "../shared")).resolve()
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"

needs_corpus = pytest.mark.skipif(
    not (CORPUS / "poems").is_dir(), reason=f"no corpus at {CORPUS}; set REMIXCMS_CORPUS"
)


def poem(name):
    return parse((CORPUS / "poems" / f"{name}.txt").read_text(encoding="utf-8")).text


def languages():
    """Each corpus poem's name and language."""
    with (CORPUS / "poems" / "index.tsv").open(encoding="utf-8") as index:
        rows = csv.DictReader(index, delimiter="\t", quoting=csv.QUOTE_NONE)
        return {row["file"].removesuffix(".txt"): row["language"] for row in rows}


def samples():
    """The sample poems' bodies by name. No model has memorised them."""
    return {
        path.stem: parse(path.read_text(encoding="utf-8").split("\n\n", 1)[1]).text
        for path in sorted((ROOT / "poems" / "samples").glob("*.txt"))
    }
