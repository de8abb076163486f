"""The remix document, format 1: a text, its menus and the score of every reading."""

from collections.abc import Collection, Sequence
from typing import Any, NotRequired, TypedDict

from scoring.text import checksum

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
    by: NotRequired[str]
    """On a published word that no person is known to have written: `model` or `unknown`."""
    score: NotRequired[float]
    """In a word menu: the passage's score with this one change."""
    keeps: NotRequired[list[str]]
    """What it keeps of its menu's `form`."""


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
    form: NotRequired[list[str]]
    """Whether the published word has a `RHYME` or a `METRE` to keep."""


class Table(TypedDict):
    """One passage. Scores are row-major, the last menu varying fastest."""

    start: int
    end: int
    menus: list[Menu]
    scores: list[float] | None
    unscored_menus: NotRequired[list[Menu]]
    """The poet's brackets that are in no table."""
    word_menus: NotRequired[list[Menu]]
    """Menus for the words outside the table."""
    pending: NotRequired[list[list[int]]]
    """In a document that is not complete: the start and end of each word still to be scored."""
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
    link: NotRequired[str]
    """A second such name, which stays the same for as long as the numbered menus do."""
    complete: NotRequired[bool]
    """False while it is being scored. A passage then has no table, or a first one, or its own."""


def document_of(text: str, recipe: dict[str, Any], tables: list[Table]) -> Document:
    return Document(
        format=FORMAT, text=text, checksum=checksum(text), recipe=recipe, passages=tables
    )


def shape(menus: Sequence[Menu]) -> tuple[int, ...]:
    return tuple(len(menu["options"]) for menu in menus)


def all_menus(document: Document) -> list[Menu]:
    """Every menu in poem order, which is the order of a saved remix's choices."""
    return sorted(numbered_menus(document) + word_menus(document), key=lambda menu: menu["start"])


def words_of(menus: list[Menu]) -> list[tuple[int, list[str]]]:
    """Each menu's place and options, from which a result gets its name."""
    return [(menu["start"], [option["text"] for option in menu["options"]]) for menu in menus]


def numbered_menus(document: Document) -> list[Menu]:
    """The tables' menus and the poet's brackets, in poem order. A link chooses these by number."""
    tables = document["passages"]
    menus = [menu for table in tables for menu in table["menus"] + table.get("unscored_menus", [])]
    return sorted(menus, key=lambda menu: menu["start"])


def word_menus(document: Document) -> list[Menu]:
    return [menu for table in document["passages"] for menu in table.get("word_menus", [])]


def is_word_menu(menu: Menu) -> bool:
    return "score" in menu["options"][0]


def drop_word_menus(document: Document, but_at: Collection[int] = ()) -> None:
    for table in document["passages"]:
        if kept := [menu for menu in table.pop("word_menus", []) if menu["start"] in but_at]:
            table["word_menus"] = kept


def drop_form(document: Document) -> None:
    for menu in all_menus(document):
        menu.pop("form", None)
        for option in menu["options"]:
            option.pop("keeps", None)
