"""Files of a poem, a cited version, a saved remix or a collection."""

from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.text import slugify

from poems.models import CollectionPage, PoemPage, PoetPage, SiteSettings
from poems.models.poem import public_poems
from poems.rendering.books.files import book_response
from poems.rendering.exports import corpus_response, export_response, refusal
from poems.rendering.stall_maps.word_table import Tabled, table_response
from poems.serving.books import MOST_POEMS, book_of, is_offered_as_book
from poems.serving.editions import cited_edition, page_edition
from poems.serving.limits import EXPORTS_A_MINUTE, client_of, count_in_memory
from poems.serving.mapped_poems import maps_of, poems_of, with_public_maps
from poems.serving.poem import ServedPoem
from poems.serving.static_copy import is_static
from poems.variorum.edition import Edition
from poems.views.saved import open_selection, shown_edition
from poems.views.variorum import open_version


def export(request: HttpRequest, page: PoemPage) -> HttpResponse:
    return _if_allowed(request, page, lambda: page_edition(ServedPoem(page, request)), page.slug)


def export_version(request: HttpRequest, token: str) -> HttpResponse:
    version = open_version(request, token)
    page = version.page
    return _if_allowed(
        request, page, lambda: cited_edition(version, ServedPoem(page, request)), page.slug
    )


def export_selection(request: HttpRequest, token: str) -> HttpResponse:
    selection = open_selection(request, token)
    page = selection.page
    return _if_allowed(
        request, page, lambda: shown_edition(request, selection), f"{page.slug}-remix"
    )


def export_collection(request: HttpRequest, collection: CollectionPage) -> HttpResponse:
    most = None if is_static(request) else MOST_POEMS + 1
    ids = list(collection.listed()[:most])
    if len(ids) == most:
        return refusal(f"A collection of more than {MOST_POEMS} poems is exported by its editors.")
    allowed = public_poems().filter(allow_downloads=True, pk__in=ids)
    if (count := allowed.count()) and (refused := _too_often(request, count // 10 + 1)):
        return refused
    poems = allowed.in_bulk()
    editions = [page_edition(ServedPoem(poems[pk], request)) for pk in ids if pk in poems]
    return corpus_response(request, collection.title, editions, collection.slug)


def export_words(
    request: HttpRequest, page: CollectionPage | PoetPage | None = None
) -> HttpResponse:
    """One table of the words of a collection, a poet or the whole site."""
    site = SiteSettings.load(request)
    ids = with_public_maps(poems_of(page).filter(allow_downloads=True), site)
    if not ids:
        raise Http404("No poem here has a stall map that may be downloaded.")
    if len(ids) > MOST_POEMS and not is_static(request):
        return refusal(f"A table of more than {MOST_POEMS} poems is exported by the editors.")
    maps = maps_of(ids, site, request.GET.get("recipe", ""))
    tabled = (Tabled.of(*each, request) for each in maps)
    name = page.slug if page else slugify(site.name, allow_unicode=True) or "site"
    return _too_often(request, len(ids) // 10 + 1) or table_response(tabled, name)


def book(request: HttpRequest, collection: CollectionPage, ending: str) -> HttpResponse:
    if not is_offered_as_book(collection):
        raise Http404("This collection may not be downloaded as a book.")
    refused = _too_often(request, collection.listed().count() // 10 + 1)
    return refused or book_response(book_of(collection, request), ending, is_for_readers=True)


def _if_allowed(
    request: HttpRequest, page: PoemPage, edition: Callable[[], Edition], name: str
) -> HttpResponse:
    if not page.allow_downloads:
        raise Http404("This poem may not be downloaded.")
    return _too_often(request) or export_response(request, edition(), name)


def _too_often(request: HttpRequest, weight: int = 1) -> HttpResponse | None:
    if is_static(request):
        return None
    if count_in_memory("export", client_of(request), step=weight) <= EXPORTS_A_MINUTE:
        return None
    response = refusal(
        "Too many files were asked for from your network. Try again in a minute.", 429
    )
    response["Retry-After"] = "60"
    return response
