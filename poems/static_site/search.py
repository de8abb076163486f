"""What a static site's search needs of each page: its words, and its entry in a list of results."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string

from poems.models.search_index import POETS, Searched
from poems.searching.matching import Field
from poems.searching.quoting import Quotation


def searched_pages(public: Any) -> Iterator[Any]:
    pages = public.order_by("-pk").specific().iterator(200)
    return (page for page in pages if isinstance(page, Searched))


def entry_of(page: Any, request: HttpRequest) -> str:
    """As it is listed with no quotation, and then with an empty one for a script to fill."""
    template = "names" if page.search_group == POETS else "contents"
    context = {"poems": [page], "entries": [page], "request": request}
    html = []
    for quotation in (None, Quotation(Field(""), [])):
        page.quotation = quotation
        html.append(render_to_string(f"poems/parts/{template}.html", context))
    return "".join(html)
