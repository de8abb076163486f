"""What a page's card says. Everything that changes its picture is in the `Card`."""

from dataclasses import dataclass, field
from hashlib import sha256
from itertools import groupby
from typing import Any

from wagtail.rich_text import get_text_for_indexing

from poems.models import CollectionPage, EssayPage, PoemPage, SiteSettings
from poems.models.colours import Palette
from poems.models.languages import language_name
from poems.rendering.game import QUESTION, Game
from poems.rendering.remixes import WITHDRAWN, Substitution, substitutions_of
from poems.rendering.verse import is_prose_poem
from poems.variorum.edition import Edition
from scoring.authorship import PERSON

WIDTH, HEIGHT = 1200, 630
_DESIGN = 3
"""Raised when cards are drawn differently, since data folders and other sites keep old ones."""
_OPENING = 1200
"""More characters than a card can hold."""
_CHANGED_LINES = 4
_AROUND_A_CHANGE = 60
_DISCLOSURE = "Drafted with a language model. Underlined words are its own, or of unknown origin."


@dataclass(frozen=True)
class Run:
    text: str
    is_italic: bool = False
    is_underlined: bool = False
    is_chosen: bool = False
    """A reader's word, in place of the published one."""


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


def game_card(game: Game, site: SiteSettings) -> Card:
    drafted = "Drafted with a language model" if game.is_drafted else ""
    return Card(
        site.name,
        site.palette("light"),
        QUESTION,
        QUESTION,
        verse=((Run(game.quoted_line),),),
        note=" · ".join(filter(None, [game.title, game.byline, drafted])),
    )


def remix_card(remix: Edition, site: SiteSettings) -> Card:
    """The lines from its first change on. The note says what stood there, and whose word it is."""
    changes, text = substitutions_of(remix), remix.body.text
    first, *others = changes
    note = f"“{first.text}” is {first.origin}, in place of “{first.original}”."
    if first.text == WITHDRAWN:
        note = f"The editor has withdrawn the word that stood in place of “{first.original}”."
    if others:
        note += f" The reader changed {len(changes)} words in all."
    if any(span["by"] != PERSON for span in remix.about.authorship):
        note += " The poem was drafted with a language model."
    shown = [each for each in changes if each.line < first.line + _CHANGED_LINES]
    verse: list[Line] = []
    end = first.start
    for _, changed in groupby(shown, lambda each: each.line):
        in_line = list(changed)
        between = text[end : in_line[0].start].split("\n")[1:-1]
        verse += [(Run(_shortened(each.strip())),) if each.strip() else () for each in between]
        verse.append(_changed_line(text, in_line))
        end = in_line[-1].end
    return Card(
        site.name,
        site.palette("light"),
        remix.title,
        "A poem",
        kicker="A reader’s remix, after",
        byline=remix.attribution,
        verse=tuple(verse),
        note=note,
    )


def _changed_line(text: str, changes: list[Substitution]) -> Line:
    """A paragraph of a prose poem is quoted around its first change."""
    first = changes[0]
    before = text[: first.start].rpartition("\n")[2].lstrip()
    if len(before) > _AROUND_A_CHANGE:
        before = "… " + before[-_AROUND_A_CHANGE:].partition(" ")[2]
    runs = [Run(before)]
    for change, following in zip(changes, [*changes[1:], None], strict=True):
        runs.append(Run(change.text, is_chosen=True))
        after = text[change.end : following.start if following else None].partition("\n")[0]
        if len(after) > _AROUND_A_CHANGE:
            return (*runs, Run(_shortened(after)))
        runs.append(Run(after))
    return tuple(runs)


def _shortened(text: str) -> str:
    is_long = len(text) > _AROUND_A_CHANGE
    return text[:_AROUND_A_CHANGE].rpartition(" ")[0] + " …" if is_long else text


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
