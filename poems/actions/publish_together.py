"""An issue brings its new poems and essays out with it, and each of those brings its new poets.

Only pages that have never been published come along. A later draft of a published poem, and a poem
that has been taken down, wait for someone to publish them on purpose.
"""

from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from wagtail.log_actions import get_active_log_context
from wagtail.models import Page, PageLogEntry, Revision

from poems.models import CollectionPage

_is_under_way = ContextVar("is_under_way", default=False)


@dataclass(frozen=True)
class Publisher:
    """On whose authority pages are published. A program that names no user may publish anything."""

    user: Any = None
    scheduled_at: datetime | None = None

    def revision_of(self, page: Page) -> Revision | None:
        """The latest, except for changes since the scheduling by someone who may not publish."""
        for revision in page.revisions.order_by("-created_at", "-id").iterator(10):
            is_late = self.scheduled_at and revision.created_at > self.scheduled_at
            if (
                not (is_late and revision.user)
                or page.permissions_for_user(revision.user).can_publish()
            ):
                return revision
        return None

    def obstacle(self, page: Page) -> str:
        lock = page.get_lock()
        if page.first_published_at:
            return "it has been taken down"
        if page.approved_schedule:
            return "it is scheduled for a date of its own"
        if self.user and not page.permissions_for_user(self.user).can_publish():
            return "you may not publish it"
        if lock and (self.user is None or lock.for_user(self.user)):
            return "it is locked or awaits moderation"
        return ""


@dataclass(frozen=True)
class Companion:
    """A page that is not live, with the revision of it to publish or what prevents that."""

    page: Page
    revision: Revision | None = None
    obstacle: str = ""
    fault: str = ""
    """What its draft lacks."""


def companions(version: Any, publisher: Publisher, folder: Page | None = None) -> list[Companion]:
    """In the order of publishing: each poet before their work, and the first poem last.

    A `version` that is not saved yet takes its privacy from `folder`.
    """
    seen: set[int] = set()
    is_private_issue = isinstance(version, CollectionPage) and _is_private(
        version if version.pk else folder
    )

    def under(parent: Any) -> Iterator[Companion]:
        ids = [pk for pk in dict.fromkeys(_named_by(parent)) if pk not in seen]
        seen.update(ids)
        waiting = Page.objects.filter(pk__in=ids, live=False, alias_of=None).specific()
        by_id = {page.pk: page for page in waiting}
        for page in (by_id[pk] for pk in reversed(ids) if pk in by_id):
            revision = publisher.revision_of(page)
            if (obstacle := publisher.obstacle(page)) or revision is None:
                yield Companion(
                    page, obstacle=obstacle or "its draft was changed after the scheduling"
                )
            elif is_private_issue and parent is version and not _is_private(page):
                yield Companion(page, obstacle="the issue is private and it would be public")
            elif fault := _fault_of(draft := revision.as_object()):
                yield Companion(page, fault=fault)
            else:
                yield from under(draft)
                yield Companion(page, revision)

    return list(under(version))


@transaction.atomic
def publish_companions(version: Any, revision: Revision | None) -> None:
    """`version` has just been published, from `revision`."""
    if _is_under_way.get() or version.alias_of_id:
        return
    publisher, token = publisher_of(revision), _is_under_way.set(True)
    try:
        for each in companions(version, publisher):
            if each.revision:
                each.revision.publish(user=publisher.user)
    finally:
        _is_under_way.reset(token)


def publisher_of(revision: Revision | None) -> Publisher:
    if user := get_active_log_context().user:
        return Publisher(user)
    entries = PageLogEntry.objects.filter(revision=revision or 0, action="wagtail.publish.schedule")
    scheduling = entries.order_by("timestamp").last()
    return Publisher(scheduling.user, scheduling.timestamp) if scheduling else Publisher()


def _is_private(page: Page | None) -> bool:
    return page is not None and bool(page.get_view_restrictions().exists())


def _named_by(version: Any) -> list[int]:
    if isinstance(version, CollectionPage):
        return [entry.poem_id for entry in version.entries.all()] if version.is_issue else []
    return [person.pk for person in getattr(version, "people", [])]


def _fault_of(draft: Page) -> str:
    try:
        draft.full_clean()
    except ValidationError as error:
        return " ".join(error.messages)
    return ""
