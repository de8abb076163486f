"""Keep a reader's remix for good, tied to the exact text and result that it was made from."""

from django.core.exceptions import ValidationError
from django.db import transaction

from poems.models import PoemPage, ReaderSelection, Snapshot
from poems.serving.poem import ServedPoem
from scoring.recipe import digest
from scoring.selection import parse_choices, published_choice


def save_selection(page: PoemPage, fingerprint: str | None, written: str) -> ReaderSelection:
    """`fingerprint` and the `written` choices come from a reader's browser and may be anything."""
    remix = ServedPoem(page).remix
    if remix.document is None or fingerprint != remix.document["table"]:
        raise ValidationError(
            "The poem or its menus have changed since you opened it. Reload the page.", "stale"
        )
    choices = parse_choices(written, remix.menus)
    if choices is None:
        raise ValidationError("One of these words is not on offer. Reload the page.")
    if choices == list(map(published_choice, remix.menus)):
        raise ValidationError("This is the poem as published. Choose another word first.")
    shown = {
        name: getattr(page, name)
        for name in ("title", "attribution", "language", "rights", "published_text")
    }
    with transaction.atomic():
        snapshot, _ = Snapshot.objects.get_or_create(key=digest(shown), defaults=shown)
        return ReaderSelection.objects.create(
            page=page, proposal=remix.proposal, snapshot=snapshot, choices=choices
        )
