"""A poem's versions as far as scoring goes, read with few queries."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from wagtail.models import Revision

from poems.models.consent import Bar
from poems.models.maps import TextMap
from poems.models.poem import PoemPage
from poems.models.remixable import RemixablePage
from poems.models.site import SiteSettings
from poems.models.witnesses import Witness

_WITNESS_FIELDS = ("pk", "siglum", "transcription", "extent", "corrections")
_FIELDS = ["title", *(field.name for field in RemixablePage._meta.local_fields if field.serialize)]


def version_from(content: dict[str, Any], page: PoemPage | None = None) -> PoemPage:
    """Wagtail's own `as_object` makes several queries, too many for every poem of a site."""
    version = PoemPage(**{name: content[name] for name in _FIELDS if name in content})
    if page:
        version.id, version.pk, version.consent = page.pk, page.pk, page.consent
    version.witnesses = [
        Witness(**{name: each[name] for name in _WITNESS_FIELDS})
        for each in content.get("witnesses", [])
    ]
    return version


def latest_draft(page: PoemPage) -> PoemPage:
    """The page itself, unless a later revision has changed it."""
    revision = page.latest_revision if page.has_unpublished_changes else None
    return version_from(revision.content, page) if revision else page


def versions_in_use(rows: Iterable[PoemPage]) -> Iterator[PoemPage]:
    """The versions that count: each poem's latest draft, its live text and its scheduled one."""
    site, waiting = SiteSettings.load(), iter(rows)
    while pages := {str(page.pk): page for page in islice(waiting, 200)}:
        due = Revision.page_revisions.filter(object_id__in=pages).exclude(approved_go_live_at=None)
        scheduled = dict(due.values_list("object_id", "content"))
        for pk, page in pages.items():
            versions = [draft := latest_draft(page)]
            versions += [page] if page.live and page is not draft else []
            versions += [version_from(scheduled[pk], page)] if pk in scheduled else []
            for version in versions:
                version.site_settings = site
                yield version


def bar_in_any_version(page: PoemPage) -> Bar | None:
    """For a loom, an exercise or a map made from a poem, which may hold any version's text."""
    bars = {version.bar for version in versions_in_use([page])}
    return next((bar for bar in Bar if bar in bars), None)


def bar_of_text(text_map: TextMap) -> Bar | None:
    """A text that came from a poem by way of a loom is barred with it, in any language."""
    bar = bar_in_any_version(text_map.poem) if text_map.poem else None
    return None if bar is Bar.LANGUAGE else bar
