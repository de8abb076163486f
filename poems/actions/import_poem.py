"""Make a page of an imported poem, unless it has one already."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q
from django.utils.text import slugify
from wagtail.coreutils import find_available_slug
from wagtail.models import Page

from poems.actions.set_up_site import section
from poems.formats.imported import MAX_NAME_LENGTH, ImportedPoem
from poems.models import (
    Annotation,
    CollectionEntry,
    CollectionIndexPage,
    CollectionPage,
    Contributor,
    PoemIndexPage,
    PoemPage,
    PoetIndexPage,
    PoetPage,
    Witness,
)
from scoring.markup import parse
from scoring.recipe import digest

_MOST_CONTRIBUTORS = 50


def import_key(poem: ImportedPoem) -> str:
    """Names a poem as its file has it, so that it is recognised after an editor has changed it."""
    sigla = [each.siglum for each in poem.about.witnesses]
    return digest(poem.title, poem.poet, poem.text, *sigla)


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
            **_fields_of(poem) | fields,
        )
        people = [
            *((name, Contributor.Role.POET) for name in (poem.poet, *poem.about.poets[1:]) if name),
            *((name, Contributor.Role.TRANSLATOR) for name in poem.about.translators),
        ]
        page.contributors = [
            Contributor(person=_poet(name[:MAX_NAME_LENGTH], user), role=role, sort_order=order)
            for order, (name, role) in enumerate(people[:_MOST_CONTRIBUTORS])
        ]
        add_draft(section(PoemIndexPage), page, "poem", user)
    if publish and page.remix_enabled == fields.get("remix_enabled", True):
        for each in (*(contributor.person for contributor in page.contributors.all()), page):
            publish_if_new(each, user)
    return page


def _fields_of(poem: ImportedPoem) -> dict[str, Any]:
    about = poem.about
    spans = {"text": parse(poem.text).text, "spans": list(about.authorship)}
    # The two fields that have a limit hand on to the note what does not fit.
    short = {"date": (about.date, 100), "dedication": (about.dedication, MAX_NAME_LENGTH)}
    overflow = [text for text, limit in short.values() if len(text) > limit]
    return {
        **{name: text for name, (text, limit) in short.items() if len(text) <= limit},
        **{name: getattr(about, name) for name in ("source", "rights", "epigraph", "line_numbers")},
        "note": "\n".join(filter(None, [about.note, *overflow])),
        "composed_alternatives": about.composed,
        "authorship": spans if about.authorship else {},
        "witnesses": [
            Witness(**vars(each), sort_order=n) for n, each in enumerate(about.witnesses)
        ],
        "annotations": [
            Annotation(**vars(each), sort_order=n) for n, each in enumerate(about.annotations)
        ],
    }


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
