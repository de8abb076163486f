"""Carry the corrections made in a preview over to a page that an earlier import made."""

from typing import Any

from django.core.exceptions import PermissionDenied

from poems.actions.import_poem import contributors_of, fields_of, is_untouched, poet_named
from poems.formats.imported import ImportedPoem
from poems.models import PoemPage


def correct_page(page: Any, was: ImportedPoem, now: ImportedPoem, publish: bool, user: Any) -> bool:
    """Only what the editor changed is written, so later edits of other fields stay."""
    old, new = (_compared(each, isinstance(page, PoemPage)) for each in (was, now))
    changes = {name: value for name, value in new.items() if old[name] != value}
    if not changes:
        return False
    draft = page.get_latest_revision_as_object()
    if changes.pop("people", None):
        if isinstance(draft, PoemPage):
            draft.contributors = contributors_of(now, user)
        else:
            draft.author = poet_named(now.poet, user) if now.poet else None
    for name, value in changes.items():
        setattr(draft, name, value)
    save_for_import(page, draft, publish, user)
    return True


def save_for_import(page: Any, draft: Any, publish: bool, user: Any) -> None:
    """A live page's change is published only if nobody else's draft would go out with it."""
    lock, permissions = page.get_lock(), user and page.permissions_for_user(user)
    if (user and not permissions.can_edit()) or (lock and (not user or lock.for_user(user))):
        raise PermissionDenied(f"“{page.title}” is locked, or you may not edit it.")
    goes_live = publish and page.live and not page.has_unpublished_changes
    replaced = page.latest_revision if is_untouched(page) else None
    revision = draft.save_revision(user=user, log_action=True)
    if replaced:  # It stays a page that only imports have written, which they may publish.
        replaced.delete()
    if goes_live and not page.workflow_in_progress:
        revision.publish(user=user)
    page.refresh_from_db()


def _compared(found: ImportedPoem, is_poem: bool) -> dict[str, Any]:
    both = {"title": found.title, "people": (found.poet, found.about.translators)}
    if not is_poem:
        return both
    fields = fields_of(found)
    return both | {
        "title_origin": found.title_origin,
        "published_text": found.text,
        "language": found.about.language,
        **{name: fields.get(name, "") for name in ("dedication", "epigraph", "note", "authorship")},
    }
