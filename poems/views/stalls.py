"""A poem's stall map, and a collection's or a poet's side by side."""

from typing import Any

import regex
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from poems.models import CollectionPage, PoemPage, PoetPage, SiteSettings
from poems.models.listing import paginate
from poems.models.poem import public_poems
from poems.rendering.stall_maps.comparison import Entry, compare
from poems.rendering.stall_maps.one_map import Mapped, map_response
from poems.serving.poem import mask_of, public_map, with_public_maps, without_held

SIDE_BY_SIDE = 24
LINES_SHOWN = 24


def stalls(request: HttpRequest, page: PoemPage) -> HttpResponse:
    stall_map = public_map(page)
    if stall_map is None:
        raise Http404("This poem has no public stall map.")
    context = {"page": page, "view": "stalls", "has_map": True}
    mask = mask_of(page, SiteSettings.load())
    return map_response(request, Mapped.of(page, stall_map), mask, context, page.allow_downloads)


def side_by_side(request: HttpRequest, page: CollectionPage | PoetPage) -> HttpResponse:
    listed = (
        page.listed() if isinstance(page, PoetPage) else public_poems().filter(pk__in=page.listed())
    )
    dates = (
        with_public_maps(listed)
        .prefetch_related(None)
        .values_list("pk", "date", "first_published_at")
    )
    batch = paginate(request, sorted(dates, key=_publication), SIDE_BY_SIDE)
    on_this_page = PoemPage.objects.filter(pk__in=[pk for pk, *_ in batch])
    poems = {each.pk: each for each in without_held(list(on_this_page))}
    entries = [
        Entry(
            poems[pk],
            date or f"{published:%d %B %Y}".lstrip("0"),
            f"{poems[pk].get_url(request)}stalls/",
        )
        for pk, date, published in batch
        if published and pk in poems
    ]
    context = {"page": page, "batch": batch, "heading": page.title}
    context |= compare(entries, request.GET.get("recipe", ""), LINES_SHOWN)
    return TemplateResponse(request, "poems/stalls/comparison.html", context)


def _publication(row: tuple[int, str, Any]) -> tuple[int, float, int]:
    """The last year in a poem's own date, or else when this site first published it."""
    pk, date, published = row
    years = regex.findall(r"(?<![0-9])[0-9]{3,4}(?![0-9])", date)
    here = (published.year, published.timestamp()) if published else (0, 0.0)
    return int(years[-1]) if years else here[0], here[1], pk
