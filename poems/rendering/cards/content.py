"""What a page's card says. Everything that changes its picture is in the `Card`."""

from dataclasses import dataclass, field
from hashlib import sha256
from itertools import groupby
from typing import Any

from wagtail.rich_text import get_text_for_indexing

from poems.models import CollectionPage, EssayPage, PoemPage, SiteSettings
from poems.models.colours import Palette
from poems.models.languages import language_name
from poems.rendering.verse import is_prose_poem
from scoring.authorship import PERSON

WIDTH, HEIGHT = 1200, 630
_DESIGN = 2
"""Raised when cards are drawn differently, since data folders and other sites keep old ones."""
_OPENING = 1200
"""More characters than a card can hold."""
_DISCLOSURE = "Drafted with a language model. Underlined words are its own, or of unknown origin."


@dataclass(frozen=True)
class Run:
    text: str
    is_italic: bool = False
    is_underlined: bool = False


Line = tuple[Run, ...]


@dataclass(frozen=True)
class Card:
    site_name: str
    palette: Palette
    title: str
    stand_in: str
    """The title to use if the typeface lacks the letters of the real one."""
    kicker: str = ""
    byline: str = ""
    summary: str = ""
    verse: tuple[Line, ...] = ()
    is_prose: bool = False
    goes_on: bool = False
    note: str = ""
    picture: Any = field(default=None, repr=False)

    @property
    def version(self) -> str:
        file = self.picture and (self.picture.file.name, self.picture.file_hash)
        return sha256(repr((_DESIGN, self, file)).encode()).hexdigest()[:16]


def card_of(page: Any, site: SiteSettings) -> Card | None:
    """Only poems, collections and essays have a card of their own."""
    if isinstance(page, PoemPage):
        return _poem_card(page, site)
    if isinstance(page, CollectionPage):
        return Card(
            site.name,
            site.palette("light"),
            page.title,
            "An issue" if page.is_issue else "A collection",
            kicker=page.dateline,
            summary=get_text_for_indexing(page.introduction)[:_OPENING],
            picture=page.cover,
        )
    if isinstance(page, EssayPage):
        return Card(
            site.name,
            site.palette("light"),
            page.title,
            "An essay",
            byline=page.attribution,
            summary=page.standfirst,
        )
    return None


def site_card(site: SiteSettings) -> Card:
    return Card("", site.palette("light"), site.name, "Poems", summary=site.tagline)


def _poem_card(page: PoemPage, site: SiteSettings) -> Card:
    spans = page.authorship_spans
    language = "" if page.language[:3] in ("en", "en-", "mul", "und") else page.language
    is_shared = any(span["by"] != PERSON for span in spans)
    return Card(
        site.name,
        site.palette("light"),
        page.title,
        f"A poem in {language_name(language)}" if language else "A poem",
        byline=page.attribution,
        verse=_opening(page) if page.text else (),
        is_prose=is_prose_poem(page.text),
        goes_on=len(page.text) > _OPENING,
        note=_DISCLOSURE if is_shared else "",
        picture=page.picture,
    )


def _opening(page: PoemPage) -> tuple[Line, ...]:
    text = page.text[:_OPENING]
    others = [(s["start"], s["end"]) for s in page.authorship_spans if s["by"] != PERSON]
    italic, underlined = (
        {at for start, end in spans for at in range(start, min(end, _OPENING))}
        for spans in (page.body.italics, others)
    )
    lines, start = [], 0
    for line in text.split("\n"):
        styled = groupby(enumerate(line, start), lambda c: (c[0] in italic, c[0] in underlined))
        lines.append(tuple(Run("".join(c for _, c in run), *style) for style, run in styled))
        start += len(line) + 1
    return tuple(lines)
