"""Knowing the site's own addresses, even in a link that was pasted with its host."""

from urllib.parse import unquote, urlsplit

from django.conf import settings
from django.urls import Resolver404, resolve
from wagtail.models import Page, Site


def live_urls() -> set[str]:
    return {Site.objects.get(is_default_site=True).root_url, settings.REMIXCMS_URL} - {""}


def without_host(link: str) -> str:
    """From the root, if it names one of the site's own addresses, public or not.

    Any other link stays as it is, since something else may be served at the same host.
    """
    if "://" not in link:
        return link
    for url in live_urls():
        inner = link.removeprefix(url) or "/"
        if link.startswith(url) and inner.startswith("/") and _is_own(inner):
            return inner
    return link


def pages_at(path: str) -> list[str]:
    """The `url_path` of the page at `path`, and of the one that it may be a route of."""
    home = Site.objects.get(is_default_site=True).root_page.url_path
    holder = path.removesuffix("/").rpartition("/")[0]
    return [home + path[1:], *([f"{home}{holder[1:]}/"] if holder.count("/") > 1 else [])]


def route_name(path: str, urlconf: str | None = None) -> str | None:
    """An empty string if there is no such route, and None if it has no name."""
    try:
        return resolve(path, urlconf).url_name
    except Resolver404:
        return ""


def _is_own(link: str) -> bool:
    path = unquote(urlsplit("/" + link.lstrip("/")).path).rstrip("/") + "/"
    if route_name(path) not in ("", "wagtail_serve"):
        return True
    return bool(Page.objects.filter(url_path__in=pages_at(path)).exists())
