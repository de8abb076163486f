"""An editor's say over the menus. Each choice is a new draft and a line in the page's history."""

from copy import deepcopy
from typing import Any, Literal

from django.core.exceptions import ValidationError
from django.db import transaction
from wagtail.log_actions import log

from poems.models import PoemPage, Withdrawal
from poems.models.steering import Steering, vetoes
from scoring.anchors import anchor_at, locate
from scoring.composed import find_brackets
from scoring.masks import Veto
from scoring.positions import MAX_WORD_LENGTH
from scoring.words import Word, find_words

STEERED = "poems.steer"

Placing = Literal["pins", "closed"]
PLACINGS: tuple[Placing, ...] = ("pins", "closed")


def steerable_words(draft: PoemPage) -> list[Word]:
    """The words that can be pinned or closed: those within a line and outside brackets."""
    brackets = find_brackets(draft.text) if draft.composed_alternatives else []
    return [
        word
        for word in find_words(draft.text)
        if "\n" not in word.text
        and len(word.text) <= MAX_WORD_LENGTH
        and not any(menu["start"] <= word.start < menu["end"] for menu in brackets)
    ]


def place_word(draft: PoemPage, start: int, placing: Placing | None, user: Any) -> None:
    """Pin the word at `start` open, close it, or with None leave it to the model again."""
    word = next((word for word in steerable_words(draft) if word.start == start), None)
    if word is None:
        raise ValidationError("That is not a word of the poem that can have a menu.")
    steering: Steering = deepcopy(draft.steering)
    for each in PLACINGS:
        steering[each] = [
            anchor for anchor in steering.get(each, []) if locate(anchor, draft.text) != start
        ]
    if placing:
        steering[placing].append(anchor_at(draft.text, word))
    verb = {"pins": "Pinned open", "closed": "Closed", None: "Left to the model"}[placing]
    _save(draft, user, f"{verb}: “{word.text}”", steering=steering)


@transaction.atomic
def veto(draft: PoemPage, pair: Veto, user: Any) -> None:
    """The word leaves the public page now; its replacement comes when the draft is published."""
    Withdrawal.objects.get_or_create(page_id=draft.pk, word=pair[0], option=pair[1])
    _save_vetoes(
        draft, user, f"Vetoed “{pair[1]}” for “{pair[0]}”", {*vetoes(draft.steering), pair}
    )


@transaction.atomic
def lift_veto(draft: PoemPage, pair: Veto, user: Any) -> None:
    Withdrawal.objects.filter(page_id=draft.pk, word=pair[0], option=pair[1]).delete()
    _save_vetoes(
        draft,
        user,
        f"Allowed “{pair[1]}” for “{pair[0]}” again",
        set(vetoes(draft.steering)) - {pair},
    )


def set_budget(draft: PoemPage, budget: str, user: Any) -> None:
    if budget not in PoemPage.Budget.values:
        raise ValidationError("Choose one of the budgets in the list.")
    _save(draft, user, f"Set the budget to {budget}", budget=budget)


def _save_vetoes(draft: PoemPage, user: Any, said: str, pairs: set[Veto]) -> None:
    _save(draft, user, said, steering={**draft.steering, "vetoes": sorted(map(list, pairs))})


@transaction.atomic
def _save(draft: PoemPage, user: Any, said: str, **fields: Any) -> None:
    for name, value in fields.items():
        setattr(draft, name, value)
    revision = draft.save_revision(user=user, clean=False)
    log(draft, STEERED, user=user, revision=revision, content_changed=True, data={"said": said})
