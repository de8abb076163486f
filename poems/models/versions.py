"""A poem's revision as far as scoring goes, read with no query."""

from typing import Any

from poems.models.poem import PoemPage
from poems.models.witnesses import Witness

_WITNESS_FIELDS = ("siglum", "transcription", "extent", "corrections")
_FIELDS = """title published_text language remix_enabled composed_alternatives budget
    marks_form score_any_language steering""".split()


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
