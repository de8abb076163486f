"""A poem's stall map, and a collection's or a poet's side by side."""

from typing import Any

import regex
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from poems.models import CollectionPage, PoemPage, PoetPage, SiteSettings
from poems.models.consent import WISHES, bar_to_models
from poems.models.listing import paginate
from poems.models.poem import public_poems
from poems.rendering.stall_maps.comparison import Entry, compare
from poems.rendering.stall_maps.one_map import Mapped, map_response
from poems.serving.approval import Approvals
from poems.serving.poem import ServedPoem

SIDE_BY_SIDE = 24
LINES_SHOWN = 24


def stalls(request: HttpRequest, page: PoemPage) -> HttpResponse:
    served = ServedPoem(page, request)
    if served.stall_map is None:
        raise Http404("This poem has no public stall map.")
    mapped, context = Mapped.of(page, served.stall_map), {"page": page, "served": served}
    return map_response(request, mapped, served.mask, context, page.allow_downloads)


def side_by_side(request: HttpRequest, page: CollectionPage | PoetPage) -> HttpResponse:
    listed = (
        page.listed() if isinstance(page, PoetPage) else public_poems().filter(pk__in=page.listed())
    )
    rows = listed.filter(stall_map_is_public=True).prefetch_related(None)
    rows = rows.values_list("pk", "date", "first_published_at", *WISHES, named=True)
    site = SiteSettings.load(request)
    dates = [row[:3] for row in rows if not bar_to_models(row, site.model_use)]
    batch = paginate(request, sorted(dates, key=_publication), SIDE_BY_SIDE)
    poems = PoemPage.objects.in_bulk([pk for pk, *_ in batch])
    for poem in poems.values():
        poem.site_settings = site
    approvals = Approvals(poems.values(), site)
    entries = [
        Entry(
            poems[pk],
            date or f"{published:%d %B %Y}".lstrip("0"),
            f"{poems[pk].get_url(request)}stalls/",
        )
        for pk, date, published in batch
        if published and pk in poems and approvals.releases_map(poems[pk])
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
