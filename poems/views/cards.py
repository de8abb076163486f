"""Sharing cards. Each is drawn once, whatever the query, and found again by what it shows."""

from typing import Any

from django.core.cache import caches
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from poems.models import SiteSettings
from poems.rendering.cards.content import Card, card_of, site_card
from poems.rendering.cards.drawing import draw
from poems.views.media import leave_uncompressed


def card(request: HttpRequest, page: Any) -> HttpResponse:
    if found := card_of(page, SiteSettings.load(request)):
        return _picture(request, found)
    raise Http404("This page has no card.")


@require_safe
def card_of_site(request: HttpRequest) -> HttpResponse:
    return _picture(request, site_card(SiteSettings.load(request)))


def _picture(request: HttpRequest, card: Card) -> HttpResponse:
    kept: Any = caches["cards"].get_or_set(card.version, lambda: draw(card))
    content, media_type = kept
    leave_uncompressed(request)
    # No proxy may keep it, since the page may be private, or become so.
    headers = {"Cache-Control": "private, no-cache", "ETag": f'"{card.version}"'}
    return HttpResponse(content, content_type=media_type, headers=headers)
