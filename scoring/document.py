"""The remix document, format 1: a text, its menus and the score of every reading."""

from collections.abc import Sequence
from typing import Any, NotRequired, TypedDict

FORMAT = 1

PUBLISHED = "published"
COMPOSED = "composed"
WITNESS = "witness"
MODEL = "model"
EDITOR = "editor"

RHYME, METRE = "rhyme", "metre"

PROPOSED = "proposed"
"""A menu's kind is this or `COMPOSED`."""


class Option(TypedDict):
    text: str
    origins: list[str]
    pools: NotRequired[list[str]]
    sigla: NotRequired[list[str]]
    """The witnesses that attest it. A site adds them as it serves the document."""
    withdrawn: NotRequired[bool]
    """The editor has taken the word away: its text is empty and its readings' scores are null."""


class Menu(TypedDict):
    """Option 0 is the published word; in a composed menu, just the first."""

    start: int
    end: int
    kind: str
    options: list[Option]
    pinned: NotRequired[bool]
    closed: NotRequired[bool]
    """The editor has closed the word since it was scored, so all its alternatives are withdrawn."""
    entropy: NotRequired[float]
    runners_up: NotRequired[list[Option]]


class Table(TypedDict):
    """One passage. Scores are row-major, the last menu varying fastest."""

    start: int
    end: int
    menus: list[Menu]
    scores: list[float] | None
    unscored_menus: NotRequired[list[Menu]]
    """The poet's brackets that are in no table."""
    reason: NotRequired[str]
    """Why the passage has no menu."""
    tokens: NotRequired[int]
    """Tokens evaluated for the passage, all stages together."""


class Precision(TypedDict):
    """The largest errors found by scoring a sample of the readings again in float64."""

    nats: float
    share_points: float
    readings: int


class Document(TypedDict):
    format: int
    text: str
    checksum: str
    recipe: dict[str, Any]
    passages: list[Table]
    precision: NotRequired[Precision]
    table: NotRequired[str]
    """What a site calls this result in readers' links."""


def shape(menus: Sequence[Menu]) -> tuple[int, ...]:
    return tuple(len(menu["options"]) for menu in menus)


def all_menus(document: Document) -> list[Menu]:
    """Every menu in poem order, which is the order of a reader's choices."""
    tables = document["passages"]
    menus = [menu for table in tables for menu in table["menus"] + table.get("unscored_menus", [])]
    return sorted(menus, key=lambda menu: menu["start"])
