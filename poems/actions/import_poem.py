"""Make a page of an imported poem, unless it has one already."""

from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils.text import slugify
from wagtail.coreutils import find_available_slug
from wagtail.models import Page

from poems.actions.set_up_site import section
from poems.formats.imported import ImportedPoem
from poems.models import Contributor, PoemIndexPage, PoemPage, PoetIndexPage, PoetPage
from scoring.recipe import digest


def import_key(poem: ImportedPoem) -> str:
    """Names a poem as its file has it, so that it is recognised after an editor has changed it."""
    return digest(poem.title, poem.poet, poem.text)


def find_imported(poem: ImportedPoem) -> PoemPage | None:
    same = Q(import_key=import_key(poem)) | Q(title=poem.title, published_text=poem.text)
    found: PoemPage | None = PoemPage.objects.filter(same).order_by("id").first()
    return found


@transaction.atomic
def import_poem(poem: ImportedPoem, publish: bool, user: Any = None, **fields: Any) -> PoemPage:
    """`fields` are further fields of the page."""
    page = find_imported(poem)
    if page is None:
        page = PoemPage(
            title=poem.title,
            title_origin=poem.title_origin,
            published_text=poem.text,
            **{"import_key": import_key(poem), **fields},
        )
        if poem.poet:
            page.contributors = [Contributor(person=_poet(poem.poet, user))]
        add_draft(section(PoemIndexPage), page, "poem", user)
    if publish:
        for each in (*(contributor.person for contributor in page.contributors.all()), page):
            publish_if_new(each, user)
    return page


def add_draft(parent: Page, page: Page, fallback_slug: str, user: Any = None) -> None:
    slug = slugify(page.title, allow_unicode=True)[:60].strip("-") or fallback_slug
    page.slug, page.live, page.owner = find_available_slug(parent, slug), False, user
    parent.add_child(instance=page)
    page.save_revision(user=user)


def publish_if_new(page: Page, user: Any = None) -> None:
    """Publish a page that never has been. One that an editor took down stays down."""
    if page.first_published_at is None and not page.live:
        (page.latest_revision or page.save_revision(user=user)).publish(user=user)
        page.refresh_from_db()


def _poet(name: str, user: Any) -> PoetPage:
    poet: PoetPage | None = PoetPage.objects.filter(title__iexact=name).first()
    if poet is None:
        poet = PoetPage(title=name)
        add_draft(section(PoetIndexPage), poet, "poet", user)
    return poet
