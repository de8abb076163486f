"""A site may have a page of its own at `/class/`, and pages under it. They keep their addresses."""

from collections.abc import Callable
from copy import copy
from functools import wraps

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from wagtail.models import Page
from wagtail.views import serve

from poems.classroom.codes import is_code


def unless_a_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def chosen(request: HttpRequest, **kwargs: str) -> HttpResponse:
        if not is_code(kwargs.get("code", "")) and _is_page(request, request.path_info):
            page: HttpResponse = serve(request, request.path_info)
            return page
        return view(request, **kwargs)

    return chosen


def entrance(request: HttpRequest) -> str:
    """The path at which students type a code."""
    usual = reverse("student:enter")
    return reverse("student:enter_always") if _is_page(request, usual) else usual


def _is_page(request: HttpRequest, path: str) -> bool:
    # Wagtail remembers its answer on the request, whatever the path.
    return Page.route_for_request(copy(request), path) is not None
