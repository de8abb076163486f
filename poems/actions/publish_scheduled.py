"""Publish what is due, and tell the editors of whatever did not go out as they had scheduled it."""

import logging

from django.core.exceptions import ValidationError
from django.db import InterfaceError, OperationalError, transaction
from django.urls import reverse
from django.utils import timezone
from wagtail.admin.mail import send_mail
from wagtail.log_actions import log
from wagtail.models import Page, Revision

from poems.actions.publish_together import companions, publisher_of
from poems.models import CollectionPage

logger = logging.getLogger(__name__)

NOT_AS_SCHEDULED = "poems.not_as_scheduled"


def publish_scheduled() -> None:
    now = timezone.now()
    for page in Page.objects.live().filter(expire_at__lt=now).order_by("expire_at").specific():
        page.unpublish(set_expired=True, log_action="wagtail.unpublish.scheduled")
    due = Revision.page_revisions.filter(approved_go_live_at__lt=now)
    for pk in due.order_by("approved_go_live_at").values_list("pk", flat=True):
        with transaction.atomic():
            # Every worker comes here, and the lock leaves a revision to the first.
            revision = due.select_for_update(of=["self"]).filter(pk=pk).first()
            if revision and (said := _publish(revision)):
                _tell(revision, said)


def _publish(revision: Revision) -> str:
    """Return what the editors should know, if anything."""
    page = Page.objects.get(pk=revision.object_id)
    remarks, slug = [], revision.content["slug"]
    if holder := page.get_siblings(inclusive=False).filter(slug=slug).first():
        revision.content["slug"] = page.slug
        remarks.append(
            f"It was published under its old slug, “{page.slug}”, because “{holder.title}” has "
            f"taken “{slug}”."
        )
    try:
        with transaction.atomic():
            revision.publish(log_action="wagtail.publish.scheduled")
    except (OperationalError, InterfaceError):
        raise  # It stays scheduled, for when the database is back.
    except Exception as error:
        page.revisions.update(approved_go_live_at=None)
        return f"It could not be published, and is no longer scheduled. {_reason(error)}"
    if isinstance(published := page.specific, CollectionPage):
        remarks += [
            f"It went out without “{each.page.draft_title}”"
            + (f", as {each.obstacle}." if each.obstacle else f". {each.fault}")
            for each in companions(published, publisher_of(revision))
            if not each.revision
        ]
    return " ".join(remarks)


def _reason(error: Exception) -> str:
    if isinstance(error, ValidationError):
        return " ".join(error.messages)
    logger.error("A scheduled page could not be published.", exc_info=error)
    return "The worker’s log has the cause."


def _tell(revision: Revision, said: str) -> None:
    """In the page's history, which the dashboard reads, and by mail to whoever scheduled it."""
    page = Page.objects.get(pk=revision.object_id)
    log(page, NOT_AS_SCHEDULED, revision=revision, data={"said": said})
    editor, site = publisher_of(revision).user or revision.user, page.get_site()
    if editor and editor.is_active and editor.email and site:
        subject = f"“{' '.join(page.draft_title.split())}” did not go out as scheduled"
        address = site.root_url + reverse("wagtailadmin_pages:edit", args=[page.pk])
        transaction.on_commit(
            lambda: send_mail(subject, f"{said}\n\n{address}\n", [editor.email]), robust=True
        )
