"""Carry the corrections made in a preview over to a page that an earlier import made."""

from typing import Any

from django.core.exceptions import PermissionDenied

from poems.actions.import_poem import contributors_of, fields_of, is_untouched, poet_named
from poems.formats.imported import ImportedPoem
from poems.models import PoemPage

_LABELS = {
    "title": "title",
    "title_origin": "title",
    "people": "credits",
    "published_text": "verse",
    **{name: name for name in ("language", "dedication", "epigraph", "note")},
}


def edited_parts(page: Any, was: ImportedPoem, now: ImportedPoem | None = None) -> str:
    """Name what the page no longer has as imported: with `now`, only what that would overwrite."""
    draft = page.get_latest_revision_as_object()
    old, new = (_compared(each, isinstance(page, PoemPage)) for each in (was, now or was))
    edited = (
        label
        for name, label in _LABELS.items()
        if name in old
        and (now is None or old[name] != new[name])
        and not any(_has(draft, name, each[name]) for each in (old, new))
    )
    return ", ".join(dict.fromkeys(edited))


def _has(draft: Any, name: str, value: Any) -> bool:
    if name != "people":
        return bool(getattr(draft, name) == value)
    if isinstance(draft, PoemPage):
        people = [each.person for each in draft.contributors.all()]
    else:
        people = [draft.author] if draft.author else []
    names = {each.casefold() for group in value for each in group if each}
    return {each.title.casefold() for each in people} == names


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
    poets = (found.poet, *found.about.poets[1:])
    people = (poets, found.about.translators) if is_poem else (poets[:1],)
    both = {"title": found.title, "people": people}
    if not is_poem:
        return both
    fields = fields_of(found)
    return both | {
        "title_origin": found.title_origin,
        "published_text": found.text,
        "language": found.about.language,
        **{name: fields.get(name, "") for name in ("dedication", "epigraph", "note", "authorship")},
    }
