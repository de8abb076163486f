"""Every address of a poem, a collection, a poet or an essay. These obey the page's privacy."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path

from poems.models import CollectionPage, EssayPage, HomePage, PoemPage, PoetPage
from poems.serving.poem import ServedPoem
from poems.views import cards, collection, essay, exports, home, poem, stalls, variorum


@dataclass(frozen=True)
class Route:
    name: str
    address: str
    view: Callable[[HttpRequest, Any], HttpResponse]
    tab: str = ""
    """The label of its tab above the poem, if it has one."""
    is_shown: Callable[[ServedPoem], object] = lambda served: True

    def pattern(self) -> URLPattern:
        # Wagtail calls a sub-route as a method of the page.
        def serve(page: Any, request: Any) -> HttpResponse:
            return self.view(request, page)

        return path(self.address, serve, name=self.name)


_CARD = Route("card", "card/", cards.card)
POEM = (
    Route("poem", "", poem.poem, tab="Poem"),
    Route("variorum", "variorum/", variorum.variorum, "Variorum", attrgetter("links_to_variorum")),
    Route("stalls", "stalls/", stalls.stalls, "Stall map", attrgetter("links_to_stall_map")),
    Route("remix", "remix/", poem.remix),
    Route("status", "status/", poem.status),
    Route("save", "save/", poem.save),
    Route("embed", "embed/", poem.embed),
    Route("download", "download/", poem.download),
    Route("tei", "tei/", exports.export),
    Route("export", "export/", exports.export),
    _CARD,
)
COLLECTION = (
    Route("collection", "", collection.collection),
    Route("whole", "whole/", collection.whole),
    Route("tei", "tei/", exports.export_collection),
    Route("epub", "epub/", partial(exports.book, ending="epub")),
    Route("chapbook", "chapbook/", partial(exports.book, ending="html")),
    Route("stalls", "stalls/", stalls.side_by_side),
    _CARD,
)
POET = (Route("stalls", "stalls/", stalls.side_by_side),)
_ROUTES = {
    PoemPage: POEM,
    CollectionPage: COLLECTION,
    PoetPage: POET,
    EssayPage: (Route("essay", "", essay.essay), _CARD),
    HomePage: (Route("home", "", home.home),),
}


def attach_routes() -> None:
    for model, routes in _ROUTES.items():
        model.routes = tuple(route.pattern() for route in routes)
