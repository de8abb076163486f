"""A site's own pages and redirects at and under `/class/` keep their addresses."""

from collections.abc import Callable
from copy import copy
from functools import wraps

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from wagtail.contrib.redirects.middleware import get_redirect
from wagtail.models import Page
from wagtail.views import serve

from poems.classroom.codes import is_code


def unless_a_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def chosen(request: HttpRequest, **kwargs: str) -> HttpResponse:
        if not is_code(kwargs.get("code", "")) and _is_taken(request, request.path_info):
            page: HttpResponse = serve(request, request.path_info)
            return page
        return view(request, **kwargs)

    return chosen


def entrance(request: HttpRequest) -> str:
    """The path at which students type a code."""
    usual = reverse("student:enter")
    return reverse("student:enter_always") if _is_taken(request, usual) else usual


def _is_taken(request: HttpRequest, path: str) -> bool:
    # Wagtail remembers its answer on the request, whatever the path.
    page = Page.route_for_request(copy(request), path)
    return bool(page or get_redirect(request, path.rstrip("/")))
