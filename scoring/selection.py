"""A reader's choices as written in addresses and forms: `0.3.x`, one for each menu."""

from collections.abc import Sequence

from scoring.document import COMPOSED, Menu

AS_WRITTEN = -1
"""The choice, written `x`, that leaves a poet's bracket standing with no option preferred."""


def published_choice(menu: Menu) -> int:
    return AS_WRITTEN if menu["kind"] == COMPOSED else 0


def format_choices(choices: Sequence[int]) -> str:
    return ".".join(map(_written, choices))


def parse_choices(written: str, menus: Sequence[Menu]) -> list[int] | None:
    """Return the choices, or None unless `written` names one available option of each menu."""
    parts = written.split(".", len(menus))
    if len(parts) != len(menus):
        return None
    choices = []
    for part, menu in zip(parts, menus, strict=True):
        offered = [at for at, option in enumerate(menu["options"]) if "withdrawn" not in option]
        choices += [at for at in {published_choice(menu), *offered} if _written(at) == part]
    return choices if len(choices) == len(menus) else None


def _written(choice: int) -> str:
    return "x" if choice == AS_WRITTEN else str(choice)
