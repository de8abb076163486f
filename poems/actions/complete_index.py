"""Index the pages that have no entry, as after an upgrade or a restore."""

from collections.abc import Callable
from typing import Any

from wagtail.models import get_page_models

from poems.models.search_index import BATCH, Searched, index_pages


def complete_index(say: Callable[[str], object]) -> None:
    """Each batch is committed, so a run that is stopped goes on at the next start."""
    kinds: list[Any] = [model for model in get_page_models() if issubclass(model, Searched)]
    for kind in kinds:
        missing = kind.objects.filter(search_entry=None).order_by("pk")
        ids = list(missing.values_list("pk", flat=True))
        for start in range(0, len(ids), BATCH):
            say(f"Indexing {kind._meta.verbose_name_plural} for search: {start:,} of {len(ids):,}…")
            batch = missing.filter(pk__in=ids[start : start + BATCH])
            index_pages(batch.prefetch_related(*kind.search_related))
