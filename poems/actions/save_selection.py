"""Keep a reader's remix for good, tied to the exact text and result that it was made from."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import transaction

from poems.models import PoemPage, ReaderSelection, Snapshot
from poems.serving.poem import ServedPoem
from scoring.document import all_menus
from scoring.recipe import digest
from scoring.selection import parse_choices, published_choice


def save_selection(
    page: PoemPage, fingerprint: str | None, figures: str, words: Sequence[str] = ()
) -> ReaderSelection:
    """All but `page` come from a reader's browser and may be anything. See `scoring.selection`."""
    remix = ServedPoem(page).remix
    if remix.is_growing and (words or remix.document is None):
        raise ValidationError(
            "A remix can be saved once the whole poem is scored. Until then, the address of this "
            "page keeps your selections.",
            "stale",
        )
    if remix.document is None or fingerprint != remix.document["table"]:
        raise ValidationError(
            "The poem or its menus have changed since you opened it. Reload the page.", "stale"
        )
    chosen = parse_choices(remix.document, figures, words)
    if chosen is None:
        raise ValidationError("One of these words is not on offer. Reload the page.")
    # The stored result may have word menus that this page does not open.
    menus = all_menus(remix.proposal.document) if remix.proposal else remix.menus
    choices = [chosen.get(menu["start"], 0) for menu in menus]
    if choices == list(map(published_choice, menus)):
        raise ValidationError("This is the poem as published. Choose another word first.")
    names = ("title", "attribution", "published_text", "authorship", *Snapshot.PARTICULARS)
    shown = {name: getattr(page, name) for name in names}
    with transaction.atomic():
        snapshot, _ = Snapshot.objects.get_or_create(key=digest(shown), defaults=shown)
        return ReaderSelection.objects.create(
            page=page, proposal=remix.proposal, snapshot=snapshot, choices=choices
        )
