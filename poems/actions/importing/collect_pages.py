"""List imported pages in a collection."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from wagtail.models import Page

from poems.actions.import_poem import add_draft, publish_if_new
from poems.actions.importing.correct_page import save_for_import
from poems.actions.set_up_site import section
from poems.models import CollectionEntry, CollectionIndexPage, CollectionPage

_MAX_SECTION = 120


def collect_pages(
    title: str, pages: Sequence[tuple[Page, str]], publish: bool, user: Any = None
) -> tuple[CollectionPage | None, str]:
    """Each page comes with the section that it starts. A collection with that title is added to.

    Return the collection, and a note if all did not go as asked.
    """
    try:
        with transaction.atomic():
            collection = _with_entries(title, pages, publish, user)
            # Publishing an issue would publish its drafts too.
            if publish and any(page.live for page, _ in pages) and not collection.is_issue:
                publish_if_new(collection, user)
    except (PermissionDenied, ValidationError) as error:
        cause = " ".join(getattr(error, "messages", error.args))
        return None, f"They were not listed in “{title}”. {cause}"
    is_out = collection.live and not collection.has_unpublished_changes
    return collection, "" if is_out or not publish else "The collection was left as a draft."


def _with_entries(
    title: str, pages: Sequence[tuple[Page, str]], publish: bool, user: Any
) -> CollectionPage:
    stored = CollectionPage.objects.filter(draft_title__iexact=title, alias_of=None).first()
    draft = stored.get_latest_revision_as_object() if stored else CollectionPage(title=title)
    entries = list(draft.entries.all())
    listed, count = {each.piece_id for each in entries}, len(entries)
    for page, starts in pages:
        if page.pk not in listed:
            listed.add(page.pk)
            entries.append(CollectionEntry(piece_id=page.pk, section=starts[:_MAX_SECTION]))
    for order, entry in enumerate(entries):
        entry.sort_order = order
    draft.entries = entries
    if stored is None:
        add_draft(section(CollectionIndexPage), draft, "collection", user)
    elif len(entries) > count:
        save_for_import(stored, draft, publish and not stored.is_issue, user)
    collection: CollectionPage = stored or draft
    return collection
