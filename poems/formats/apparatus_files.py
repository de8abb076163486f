"""The apparatus as plain text and as CSV."""

from poems.formats.spreadsheet import write_csv
from poems.formats.transcriptions import typed
from poems.variorum.apparatus import (
    KEY,
    ApparatusEntry,
    Variant,
    apparatus_of,
    described,
    provenance,
)
from poems.variorum.edition import Edition
from poems.variorum.lines import published_lines
from scoring.document import WITNESS


def write_apparatus_text(edition: Edition) -> bytes:
    rows = [edition.title, *filter(None, [edition.attribution]), ""]
    for line in published_lines(edition.body):
        if line.blanks:
            rows.append("")
        rows.append(f"{line.number:>4}  {line.text}")
    if witnesses := edition.about.witnesses:
        rows += ["", "Witnesses", *(f"{each.siglum}  {described(each)}" for each in witnesses)]
    rows += ["", "Apparatus", *map(_entry, apparatus_of(edition)), "", KEY, *provenance(edition)]
    return "".join(row.rstrip() + "\n" for row in rows).encode()


def _entry(entry: ApparatusEntry) -> str:
    lemma = f"{entry.lemma}] " if entry.lemma else ""
    return f"{entry.line} {lemma}{' | '.join(map(_variant, entry.variants))}"


def _variant(variant: Variant) -> str:
    label = variant.label if variant.origin == WITNESS else f"({variant.label})"
    return " ".join(" ".join([variant.remark, typed(variant.nodes), label]).split())


def write_apparatus_csv(edition: Edition) -> bytes:
    heading = "line lemma reading remark origin kind witnesses by model_share".split()
    rows = [
        [
            entry.line,
            entry.lemma,
            typed(variant.nodes),
            variant.remark,
            variant.origin,
            variant.kind,
            " ".join(variant.sigla),
            variant.by,
            "" if variant.share is None else round(variant.share, 6),
        ]
        for entry in apparatus_of(edition)
        for variant in entry.variants
    ]
    return write_csv([heading, *rows])
