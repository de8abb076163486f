"""WordPress's short addresses, such as `/?p=123`."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from wagtail.contrib.redirects.middleware import get_redirect

View = Callable[[HttpRequest], HttpResponseBase]

_NAMES = ("p", "page_id", "attachment_id", "cat", "tag", "author", "feed")


def redirect_by_query(get_response: View) -> View:
    """Wagtail redirects only what is not found, and the home page is found with any query."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        name = (
            next((each for each in _NAMES if each in request.GET), "")
            if request.path == "/"
            else ""
        )
        found = get_redirect(request, f"/?{name}={request.GET[name]}") if name else None
        if (
            found is None
            or not found.link
            or (found.redirect_page and not found.redirect_page.live)
        ):
            return get_response(request)
        return redirect(str(found.link), permanent=found.is_permanent)

    return middleware
