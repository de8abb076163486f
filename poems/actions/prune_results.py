"""Delete what workers wrote and nothing needs any more."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.utils import timezone
from wagtail.models import Revision

from poems.actions.request_scoring import request_scoring
from poems.models import (
    Approval,
    Checkpoint,
    CitedVersion,
    Job,
    ModelProposal,
    PoemPage,
    ReaderSelection,
    ScoreChunk,
    Snapshot,
    StallMap,
    TextMap,
)
from poems.models.proposals import best_result
from poems.models.versions import version_from
from scoring.composed import Resolution
from scoring.text import checksum

_LAST_NUMBERED = 2
"""The last pipeline whose results a page linked to by number."""


def prune_results(dry_run: bool = False) -> Counter[str]:
    """How many of each kind went, or would go. Safe while the site runs."""
    started = timezone.now()
    results = ModelProposal.objects.outlines()
    maps = list(StallMap.objects.complete().values_list("pk", "checksum"))
    of_text = defaultdict(list)
    for each in results:
        of_text[each.checksum].append(each)
    approved = set(Approval.objects.values_list("proposal", flat=True))
    kept, mapped = set(), set(TextMap.objects.values_list("checksum", flat=True))
    for version in _versions():
        # A version that no model may see now keeps its result, in case that changes.
        request, stored = version.as_request(), of_text[version.checksum]
        kept.add(best_result(request, stored))
        kept.update(each.pk for each in stored if each.pk in approved)
        mapped.add(checksum(version.mapped_text))
    kept.update(_named_in_links())
    unneeded = [each.pk for each in results if each.pk not in kept]

    counts: Counter[str] = Counter()

    def delete(name: str, rows: Any) -> None:
        counts[name] += rows.count() if dry_run else rows.delete()[1].get(rows.model._meta.label, 0)

    for batch in _batches(unneeded):
        unused = ModelProposal.objects.filter(selections=None, citations=None)
        delete("tables", unused.filter(pk__in=batch))
    # A text that keeps a table would not be scored, and so not mapped, if it came back.
    in_use = {
        *ReaderSelection.objects.values_list("proposal", flat=True).distinct(),
        *CitedVersion.objects.values_list("proposal", flat=True),
    }
    for pk, _, name, composed in results:
        if pk in in_use and pk not in kept:
            text = composed and ModelProposal.objects.get(pk=pk).document["text"]
            mapped.add(checksum(Resolution(text, True).text) if text else name)
    for batch in _batches([pk for pk, name in maps if name not in mapped]):
        delete("stall maps", StallMap.objects.filter(pk__in=batch, finished_at__lt=started))
    ended = Job.objects.filter(state=Job.State.DONE)
    orphans = ended.filter(kind=Job.SCORING).exclude(
        request_key__in=ModelProposal.objects.values("request_key")
    )
    delete("jobs", orphans | ended.filter(kind__in=[Job.MAPPING, Job.WEIGHING]))
    delete(
        "snapshots", Snapshot.objects.exclude(key__in=ReaderSelection.objects.values("snapshot"))
    )
    delete("jobs", Job.objects.filter(kind=Job.PART).exclude(parent__state__in=Job.ACTIVE))
    if not Job.objects.active().exists():
        delete("stall maps", StallMap.objects.filter(finished_at=None))
        delete("pieces of finished work", Checkpoint.objects.all())
        delete("pieces of finished work", ScoreChunk.objects.all())
    # A poem saved meanwhile may have counted on a table that has just gone.
    for page in (
        PoemPage.objects.filter(latest_revision_created_at__gte=started) if not dry_run else ()
    ):
        request_scoring(page.get_latest_revision_as_object())
    return counts


def _named_in_links() -> Iterator[int]:
    """Readers' links to these name their choices by number, and mean nothing without them."""
    published = {page.checksum for page in PoemPage.objects.live().iterator(200)}
    numbered = ModelProposal.objects.filter(document__recipe__pipeline__lte=_LAST_NUMBERED)
    return (each.pk for each in numbered.outlines() if each.checksum in published)


def _versions() -> Iterator[PoemPage]:
    yield from PoemPage.objects.prefetch_related("witnesses").iterator(200)
    revisions = Revision.objects.filter(
        content_type__app_label="poems", content_type__model="poempage"
    )
    yield from map(version_from, revisions.values_list("content", flat=True).iterator(200))


def _batches(ids: list[int]) -> Iterator[list[int]]:
    rest = iter(ids)
    while batch := list(islice(rest, 200)):
        yield batch
