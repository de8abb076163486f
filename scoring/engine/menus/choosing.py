"""Stage 2, second half: from surveyed positions to the menus of a table."""

from collections.abc import Callable, Collection, Mapping, Sequence
from math import prod

from scoring.document import COMPOSED, MODEL, PROPOSED, PUBLISHED, WITNESS, Menu, Option, shape
from scoring.engine.menus.survey import Candidate, menu_entropy
from scoring.language.lexicon import Lexicon
from scoring.language.words import Word, fold
from scoring.masks import Mask
from scoring.recipe import MAX_POSITIONS, MAX_READINGS, MENU_SIZE


def rank_menus(
    surveyed: dict[Word, list[Candidate]],
    pins: Collection[int],
    mask: Mask,
    attested: Mapping[int, Sequence[str]],
) -> list[Menu]:
    """A menu for each word that has an alternative: pinned first, then the most open."""
    menus = [
        _menu(word, candidates, word.start in pins, mask, attested.get(word.start, ()))
        for word, candidates in surveyed.items()
    ]
    return sorted(
        (menu for menu in menus if len(menu["options"]) > 1),
        key=lambda menu: ("pinned" not in menu, -menu["entropy"], menu["start"]),
    )


def choose_menus(
    ranked: Sequence[Menu],
    most: int,
    fits: Callable[[list[Menu]], bool],
    clashes: Callable[[Menu, Menu], bool],
) -> list[Menu]:
    """Take menus in rank order while their table fits, and return them in poem order.

    A menu that a person asked for, by a bracket or a pin, is taken even beyond `most`.
    """
    chosen: list[Menu] = []
    for menu in ranked:
        asked_for = "pinned" in menu or menu["kind"] == COMPOSED
        if len(chosen) >= (MAX_POSITIONS if asked_for else most):
            break
        if not asked_for and any(clashes(menu, other) for other in chosen):
            continue
        larger = sorted([*chosen, menu], key=lambda each: each["start"])
        if prod(shape(larger)) <= MAX_READINGS and fits(larger):
            chosen = larger
        elif not asked_for:
            break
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


def _menu(
    word: Word, candidates: list[Candidate], pinned: bool, mask: Mask, attested: Sequence[str]
) -> Menu:
    menu: Menu = {
        "start": word.start,
        "end": word.end,
        "kind": PROPOSED,
        "options": [{"text": word.text, "origins": [PUBLISHED]}],
        # Computed before vetoes, so that a veto never changes which positions are opened.
        "entropy": round(menu_entropy(candidate["gain"] for candidate in candidates), 4),
    }
    proposals: list[Option] = [
        {"text": candidate["text"], "origins": [MODEL], "pools": candidate["pools"]}
        for candidate in candidates
    ]
    allowed = {fold(each["text"]): each for each in proposals if not mask.hides(menu, each)}
    # Witnesses' words come first, and proposals fill the remaining places.
    for text in attested:
        option: Option = allowed.pop(fold(text), {"text": text, "origins": []})
        option["text"], option["origins"] = text, [WITNESS, *option["origins"]]
        menu["options"].append(option)
    room = max(0, MENU_SIZE - len(menu["options"]))
    menu["options"] += list(allowed.values())[:room]
    menu["runners_up"] = list(allowed.values())[room:]
    if pinned:
        menu["pinned"] = True
    return menu
