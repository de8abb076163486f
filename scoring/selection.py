"""A reader's choices as written in addresses and forms.

The numbered menus each have a figure, as in `0.3.x`. A choice in a word menu is written `12:damp`,
with the published word's offset, so that it outlasts a new table.
"""

from collections.abc import Mapping, Sequence
from urllib.parse import quote

from scoring.document import COMPOSED, Document, Menu, numbered_menus, word_menus

AS_WRITTEN = -1
"""The choice, written `x`, that leaves a poet's bracket standing with no option preferred."""


def published_choice(menu: Menu) -> int:
    return AS_WRITTEN if menu["kind"] == COMPOSED else 0


def link_name(document: Document) -> str:
    return document.get("link") or document["table"]


def fragment_of(document: Document, chosen: Mapping[int, int]) -> str:
    """The end of a link to the reading that has `chosen`, by the menus' starts."""
    figures = ".".join(_written(chosen[menu["start"]]) for menu in numbered_menus(document))
    words = [
        f"&w={menu['start']}:{quote(menu['options'][choice]['text'], safe='')}"
        for menu in word_menus(document)
        if (choice := chosen.get(menu["start"])) and "withdrawn" not in menu["options"][choice]
    ]
    return f"#remix={link_name(document)}-{figures}{''.join(words)}"


def parse_choices(document: Document, figures: str, words: Sequence[str]) -> dict[int, int] | None:
    """Return the choices by the menus' starts, or None unless each names an available option."""
    menus = numbered_menus(document)
    parts = figures.split(".", len(menus)) if figures else []
    if len(parts) != len(menus):
        return None
    chosen = {
        menu["start"]: at
        for part, menu in zip(parts, menus, strict=True)
        for at in {published_choice(menu), *_available(menu)}
        if _written(at) == part
    }
    wanted = set(words)
    chosen |= {
        menu["start"]: at
        for menu in word_menus(document)
        for at in _available(menu)
        if f"{menu['start']}:{menu['options'][at]['text']}" in wanted
    }
    return chosen if len(chosen) == len(menus) + len(words) else None


def _available(menu: Menu) -> list[int]:
    return [at for at, option in enumerate(menu["options"]) if "withdrawn" not in option]


def _written(choice: int) -> str:
    return "x" if choice == AS_WRITTEN else str(choice)
