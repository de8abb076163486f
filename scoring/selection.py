"""A reader's choices as written in addresses and forms.

A choice is written `12:damp`: the published word's offset, and the option chosen for it. It
therefore outlasts any new table.
"""

from collections.abc import Collection, Mapping
from urllib.parse import quote

from scoring.document import COMPOSED, Document, Menu, all_menus, numbered_menus

AS_WRITTEN = -1
"""The choice that leaves a poet's bracket standing, with no option preferred."""

Numbering = list[list[str | None]]
"""What the figures of a link such as `#remix=TABLE-0.3.1` stand for, by menu and option.

Each is a choice as it is now written, None for the published word, or empty if it is not on offer.
"""


def published_choice(menu: Menu) -> int:
    return AS_WRITTEN if menu["kind"] == COMPOSED else 0


def on_offer(document: Document) -> dict[str, tuple[int, int]]:
    """Each change that a reader can make, with its menu's start and its option's index."""
    return {
        _written(menu, at): (menu["start"], at)
        for menu in all_menus(document)
        for at, option in enumerate(menu["options"])
        if at != published_choice(menu) and "withdrawn" not in option
    }


def parse_choices(document: Document, words: Collection[str]) -> dict[int, int] | None:
    """Return the choices by the menus' starts, or None unless each is on offer in its own menu."""
    offered = on_offer(document)
    chosen = dict(offered[word] for word in words if word in offered)
    return chosen if len(chosen) == len(words) else None


def write_choices(document: Document, chosen: Mapping[int, int]) -> list[str]:
    return [word for word, (start, at) in on_offer(document).items() if chosen.get(start) == at]


def fragment_of(words: Collection[str]) -> str:
    """The end of a link to the reading that has these choices."""
    return "#remix" + "".join(f"&w={quote(word, safe=':')}" for word in words)


def numbering_of(earlier: Document, offered: Collection[str]) -> Numbering:
    """It names only words that are `offered`, so it shows nothing that a page hides."""

    def meaning(menu: Menu, at: int) -> str | None:
        if at == published_choice(menu):
            return None
        return _written(menu, at) if _written(menu, at) in offered else ""

    return [
        [meaning(menu, at) for at in range(len(menu["options"]))]
        for menu in numbered_menus(earlier)
    ]


def _written(menu: Menu, at: int) -> str:
    return f"{menu['start']}:{menu['options'][at]['text']}"
