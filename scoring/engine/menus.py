"""Stage 2, second half: from surveyed positions to the menus of a table."""

from collections.abc import Callable, Sequence

from scoring.document import MODEL, PUBLISHED, Menu, Option
from scoring.engine.survey import Candidate, menu_entropy
from scoring.lexicon import Lexicon
from scoring.positions import Position
from scoring.recipe import MENU_SIZE
from scoring.words import fold

PROPOSED = "proposed"


def rank_menus(surveyed: Sequence[tuple[Position, list[Candidate]]]) -> list[Menu]:
    """A menu for each position that has an alternative: pinned first, then the most open."""
    menus = [_menu(position, candidates) for position, candidates in surveyed if candidates]
    return sorted(menus, key=lambda menu: ("pinned" not in menu, -menu["entropy"], menu["start"]))


def choose_menus(
    ranked: Sequence[Menu],
    most: int,
    fits: Callable[[list[Menu]], bool],
    clashes: Callable[[Menu, Menu], bool],
) -> list[Menu]:
    """Take menus in rank order while their table fits, and return them in poem order."""
    chosen: list[Menu] = []
    for menu in ranked:
        if len(chosen) == most:
            break
        if "pinned" not in menu and any(clashes(menu, other) for other in chosen):
            continue
        larger = sorted([*chosen, menu], key=lambda each: each["start"])
        if not fits(larger):
            break
        chosen = larger
    return chosen


def spoil_each_other(text: str, lexicon: Lexicon, one: Menu, other: Menu) -> bool:
    """Whether two menus open the same word, or could put one word twice side by side."""
    first, second = sorted([one, other], key=lambda menu: menu["start"])
    adjacent = not any(letter.isalpha() for letter in text[first["end"] : second["start"]])
    left, right = (
        {
            form
            for option in menu["options"][: None if adjacent else 1]
            for form in lexicon.forms(fold(option["text"]))
        }
        for menu in (first, second)
    )
    return not left.isdisjoint(right)


def _menu(position: Position, candidates: list[Candidate]) -> Menu:
    word = position.word
    proposals: list[Option] = [
        {"text": candidate["text"], "origins": [MODEL], "pools": candidate["pools"]}
        for candidate in candidates
    ]
    menu: Menu = {
        "start": word.start,
        "end": word.end,
        "kind": PROPOSED,
        "options": [{"text": word.text, "origins": [PUBLISHED]}, *proposals[: MENU_SIZE - 1]],
        "runners_up": proposals[MENU_SIZE - 1 :],
        "entropy": round(menu_entropy(candidate["gain"] for candidate in candidates), 4),
    }
    if position.pinned:
        menu["pinned"] = True
    return menu
