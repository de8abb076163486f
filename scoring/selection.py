"""A reader's choices as they travel in addresses and forms: `0.3.1`, one figure for each menu."""

from collections.abc import Sequence

import regex

from scoring.document import Menu


def format_choices(choices: Sequence[int]) -> str:
    return ".".join(map(str, choices))


def parse_choices(written: str, menus: Sequence[Menu]) -> list[int] | None:
    """The choices, or None unless they are one existing option for each of `menus`."""
    parts = written.split(".", len(menus))
    if len(parts) != len(menus) or not all(regex.fullmatch(r"[0-9]{1,4}", part) for part in parts):
        return None
    choices = list(map(int, parts))
    exist = all(choice < len(menu["options"]) for choice, menu in zip(choices, menus, strict=True))
    return choices if exist else None
