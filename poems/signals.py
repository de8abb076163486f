"""Keeping jobs and the search index in step with pages."""

from collections.abc import Collection
from typing import Any

from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from wagtail.search.index import insert_or_update_object
from wagtail.signals import page_published

from poems.actions.request_scoring import drop_unwanted_jobs, request_scoring
from poems.models import PoemPage, PoetPage


# Only post_save covers draft, publish, schedule, revert, copy, alias and `page.save()`.
@receiver(post_save, sender=PoemPage)
def score_on_save(
    instance: PoemPage, raw: bool, update_fields: Collection[str] | None, **_: Any
) -> None:
    is_draft = update_fields is not None and "latest_revision" in update_fields
    if not raw and (update_fields is None or is_draft or "published_text" in update_fields):
        request_scoring(instance, draft=is_draft or not instance.live)


@receiver(post_delete, sender=PoemPage)
def forget_on_delete(**_: Any) -> None:
    drop_unwanted_jobs()


@receiver(page_published, sender=PoemPage)
def index_with_contributors(instance: PoemPage, **_: Any) -> None:
    """Wagtail indexes a page before it saves the page's contributors."""
    insert_or_update_object(instance)


@receiver(page_published, sender=PoetPage)
def index_under_new_name(instance: PoetPage, **_: Any) -> None:
    for poem in PoemPage.objects.filter(contributors__person=instance):
        insert_or_update_object(poem)
