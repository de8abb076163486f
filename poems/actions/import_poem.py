"""Make a page of an imported poem, unless it has one already."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q
from django.utils.text import slugify
from wagtail.coreutils import find_available_slug
from wagtail.models import Page

from poems.actions.set_up_site import section
from poems.formats.imported import ImportedPoem
from poems.models import (
    CollectionEntry,
    CollectionIndexPage,
    CollectionPage,
    Contributor,
    PoemIndexPage,
    PoemPage,
    PoetIndexPage,
    PoetPage,
)
from scoring.recipe import digest


def import_key(poem: ImportedPoem) -> str:
    """Names a poem as its file has it, so that it is recognised after an editor has changed it."""
    return digest(poem.title, poem.poet, poem.text)


def find_imported(poem: ImportedPoem, key: str = "") -> PoemPage | None:
    """`key` is the poem's `import_key` from before any correction."""
    same = Q(import_key=key or import_key(poem)) | Q(title=poem.title, published_text=poem.text)
    found: PoemPage | None = PoemPage.objects.filter(same).order_by("id").first()
    return found


@transaction.atomic
def import_poem(
    poem: ImportedPoem, publish: bool, user: Any = None, key: str = "", **fields: Any
) -> PoemPage:
    """`fields` are further fields of the page."""
    page = find_imported(poem, key)
    if page is None:
        page = PoemPage(
            title=poem.title,
            title_origin=poem.title_origin,
            published_text=poem.text,
            import_key=key or import_key(poem),
            **fields,
        )
        if poem.poet:
            page.contributors = [Contributor(person=_poet(poem.poet, user))]
        add_draft(section(PoemIndexPage), page, "poem", user)
    if publish and page.remix_enabled == fields.get("remix_enabled", True):
        for each in (*(contributor.person for contributor in page.contributors.all()), page):
            publish_if_new(each, user)
    return page


def collect(
    title: str, poems: list[PoemPage], publish: bool, user: Any = None, **fields: Any
) -> CollectionPage:
    """A new collection of `poems`, in their order."""
    entries = [CollectionEntry(poem=poem, sort_order=order) for order, poem in enumerate(poems)]
    collection = CollectionPage(title=title, entries=entries, **fields)
    add_draft(section(CollectionIndexPage), collection, "collection", user)
    if publish:
        publish_if_new(collection, user)
    return collection


def add_draft(parent: Page, page: Page, fallback_slug: str, user: Any = None) -> None:
    if user and not parent.permissions_for_user(user).can_add_subpage():
        raise PermissionDenied(f"You may not add pages under “{parent.title}”.")
    slug = slugify(page.title, allow_unicode=True)[:60].strip("-") or fallback_slug
    page.slug, page.live, page.owner = find_available_slug(parent, slug), False, user
    parent.add_child(instance=page)
    page.save_revision(user=user)


def publish_if_new(page: Page, user: Any = None) -> None:
    """Publish a page that is still just as it was imported. One that anybody has touched stays."""
    untouched = (
        page.revisions.count() <= 1 and not page.get_lock() and not page.workflow_in_progress
    )
    if untouched and page.first_published_at is None and not page.live:
        (page.latest_revision or page.save_revision(user=user)).publish(user=user)
        page.refresh_from_db()


def _poet(name: str, user: Any) -> PoetPage:
    poet: PoetPage | None = PoetPage.objects.filter(title__iexact=name).first()
    if poet is None:
        poet = PoetPage(title=name)
        add_draft(section(PoetIndexPage), poet, "poet", user)
    return poet
