"""Keep a reader's remix for good, tied to the exact text and table that it was made from."""

from django.core.exceptions import ValidationError
from django.db import transaction

from poems.models import PoemPage, ReaderSelection, Snapshot
from scoring.document import all_menus
from scoring.recipe import digest
from scoring.selection import parse_choices


@transaction.atomic
def save_selection(page: PoemPage, table: str | None, written: str) -> ReaderSelection:
    """`table` and the `written` choices come from a reader's browser and may be anything."""
    proposal = page.current_proposal
    if proposal is None or table != proposal.fingerprint:
        raise ValidationError(
            "The poem or its menus have changed since you opened it. Reload the page.", "stale"
        )
    choices = parse_choices(written, all_menus(proposal.document))
    if choices is None:
        raise ValidationError("A remix is one option from each of the poem’s menus.")
    if not any(choices):
        raise ValidationError("This is the poem as published. Choose another word first.")
    shown = {
        name: getattr(page, name)
        for name in ("title", "attribution", "language", "rights", "published_text")
    }
    snapshot, _ = Snapshot.objects.get_or_create(key=digest(shown), defaults=shown)
    return ReaderSelection.objects.create(
        page=page, proposal=proposal, snapshot=snapshot, choices=choices
    )
