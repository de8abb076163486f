"""Files of a poem, a cited version, a saved remix or a collection."""

from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponse

from poems.models import CollectionPage, PoemPage
from poems.models.poem import public_poems
from poems.rendering.exports import corpus_response, export_response, refusal
from poems.serving.editions import cited_edition, page_edition
from poems.serving.limits import EXPORTS_A_MINUTE, client_of, count
from poems.serving.poem import ServedPoem
from poems.variorum.edition import Edition
from poems.views.saved import open_selection
from poems.views.variorum import open_version

MOST_POEMS = 500


def export(request: HttpRequest, page: PoemPage) -> HttpResponse:
    return _if_allowed(request, page, lambda: page_edition(ServedPoem(page)), page.slug)


def export_version(request: HttpRequest, token: str) -> HttpResponse:
    version = open_version(request, token)
    page = version.page
    return _if_allowed(request, page, lambda: cited_edition(version, ServedPoem(page)), page.slug)


def export_selection(request: HttpRequest, token: str) -> HttpResponse:
    selection, edition = open_selection(request, token)
    return _if_allowed(request, selection.page, lambda: edition, f"{selection.page.slug}-remix")


def export_collection(request: HttpRequest, collection: CollectionPage) -> HttpResponse:
    ids = list(collection.listed())
    if len(ids) > MOST_POEMS:
        return refusal(f"A collection of more than {MOST_POEMS} poems is exported by its editors.")
    if refused := _too_often(request, len(ids) // 10 + 1):
        return refused
    poems = public_poems().filter(allow_downloads=True).in_bulk(ids)
    editions = [page_edition(ServedPoem(poems[pk], request)) for pk in ids if pk in poems]
    return corpus_response(request, collection.title, editions, collection.slug)


def _if_allowed(
    request: HttpRequest, page: PoemPage, edition: Callable[[], Edition], name: str
) -> HttpResponse:
    if not page.allow_downloads:
        raise Http404("This poem may not be downloaded.")
    return _too_often(request) or export_response(request, edition(), name)


def _too_often(request: HttpRequest, weight: int = 1) -> HttpResponse | None:
    if count("export", client_of(request), step=weight) <= EXPORTS_A_MINUTE:
        return None
    response = refusal(
        "Too many files were asked for from your network. Try again in a minute.", 429
    )
    response["Retry-After"] = "60"
    return response
