"""Give stored maps, cited versions, jobs and sample poems the shape that new ones have."""

import hashlib
import json
import re
from itertools import groupby
from typing import Any

from django.db import migrations, models

PIECE_LENGTH, TOKEN_LENGTH = 11, 10
UNSET_REQUEST = {
    "language": "en",
    "budget": "auto",
    "positions": None,
    **dict.fromkeys(["composed", "ignores_form"], False),
    **dict.fromkeys(["pins", "closed", "vetoes", "attested", "offered"], ()),
}
BYLINE = "A language model"
SAMPLE_KEYS = "^(273323080|1fd596014|0629c64ed|f86ef566b|cc5e122bf|674ba921c)"
"""How the import keys of the six sample poems start."""


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def complete_maps(apps: Any, schema_editor: Any) -> None:
    """Figures that a section lacks become null, until its text is mapped again."""
    for section in apps.get_model("poems", "MapSection").objects.defer("tokens").iterator(20):
        if section.pieces and len(section.pieces[0]) == PIECE_LENGTH:
            continue
        tokens = {
            model: _padded(rows, TOKEN_LENGTH) for model, rows in json.loads(section.tokens).items()
        }
        section.tokens = json.dumps(tokens, separators=(",", ":"))
        section.pieces, section.is_outdated = _padded(section.pieces, PIECE_LENGTH), True
        section.save()


def _padded(rows: list[list[Any]], length: int) -> list[list[Any]]:
    return [row + [None] * (length - len(row)) for row in rows]


def complete_cited_versions(apps: Any, schema_editor: Any) -> None:
    """The token stays, as it is the version's address."""
    versions = apps.get_model("poems", "CitedVersion").objects
    for version in versions.annotate(poem=models.F("page__translation_key")).iterator(20):
        version.content["about"].setdefault("line_numbers", "")
        parts = str(version.poem), version.page_id, version.content, version.proposal_id
        version.key = digest(*parts)[:20]
        version.save()


def complete_requests(apps: Any, schema_editor: Any) -> None:
    jobs = apps.get_model("poems", "Job").objects.filter(kind__in=["scoring", "weighing"])
    for job in jobs.only("kind", "request").iterator(100):
        if request := job.request if job.kind == "scoring" else job.request.get("poem"):
            request.update(UNSET_REQUEST | request)
            job.save(update_fields=["request"])


def credit_samples(apps: Any, schema_editor: Any) -> None:
    """In every revision too, so that publishing an older one does not undo it."""
    for page, text in samples(apps):
        page.authorship = _credited(page.authorship, text)
        page.save(update_fields=["authorship"])
        for revision in _revisions(apps, page).iterator(100):
            revision.content["authorship"] = _credited(revision.content.get("authorship"), text)
            revision.save(update_fields=["content"])


def samples(apps: Any) -> list[tuple[Any, str]]:
    """Each page that began as a sample, or is a copy of one, with the sample's text."""
    pages = list(apps.get_model("poems", "PoemPage").objects.filter(import_key__regex=SAMPLE_KEYS))
    texts = {}
    for page in pages:
        first = _revisions(apps, page).order_by("id").values_list("content", flat=True)[:1]
        for version in (vars(page), *first):
            typed = version["published_text"]
            texts[digest(version["title"], BYLINE, typed)] = typed.replace("*", "")
    return [(page, texts[page.import_key]) for page in pages if page.import_key in texts]


def _revisions(apps: Any, page: Any) -> Any:
    revisions = apps.get_model("wagtailcore", "Revision").objects
    return revisions.filter(content_type=page.content_type_id, object_id=str(page.pk))


def _credited(recorded: dict[str, Any] | None, sample: str) -> dict[str, Any]:
    """Keeping a tried word in a sample recorded all its other words as a person's."""
    if not recorded:
        whole = {"start": 0, "end": len(sample), "by": "model"}
        return {"text": sample, "spans": [whole], "byline": BYLINE}
    spans = []
    for span in recorded["spans"]:
        if span["by"] != "person":
            spans.append(span)
            continue
        end = span["start"]
        for length, by in stretches(recorded["text"][end : span["end"]], sample, "person"):
            spans.append({"start": end, "end": (end := end + length), "by": by})
    return {**recorded, "spans": spans}


def stretches(text: str, sample: str, otherwise: str) -> list[tuple[int, str]]:
    """The length and writer of each. The model has the sample's words in lines mostly of them."""
    known, hands = {"", *re.findall(r"\w+", sample.lower())}, []
    for line in re.findall(r".+\n*|\n+", text):
        words = re.findall(r"\W*\w+\W*|\W+", line)
        shared = [re.sub(r"\W", "", word.lower()) in known for word in words]
        for word, is_shared in zip(words, shared, strict=True):
            is_models = line.strip() in sample or (is_shared and 2 * sum(shared) > len(words))
            hands += ["model" if is_models else otherwise] * len(word)
    return [(len(list(same)), by) for by, same in groupby(hands)]


class Migration(migrations.Migration):
    dependencies = [("poems", "0014_search_index")]
    operations = [
        migrations.AddField("mapsection", "is_outdated", models.BooleanField(default=False)),
        migrations.AddField(
            "citedversion",
            "key",
            models.CharField(default="", max_length=20),
            preserve_default=False,
        ),
        migrations.RunPython(complete_maps, migrations.RunPython.noop),
        migrations.RunPython(complete_cited_versions, migrations.RunPython.noop),
        migrations.RunPython(complete_requests, migrations.RunPython.noop),
        migrations.RunPython(credit_samples, migrations.RunPython.noop),
    ]
