"""Knowing a link to this site that was pasted with its host."""

from contextlib import suppress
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
    for url in live_urls() if "://" in link else ():
        inner = link.removeprefix(url) or "/"
        if link.startswith(url) and inner.startswith("/") and _is_own(inner):
            return inner
    return link


def pages_at(path: str) -> list[str]:
    """The `url_path` of the page at `path`, and of the one that it may be a route of."""
    home = Site.objects.get(is_default_site=True).root_page.url_path
    holder = path.removesuffix("/").rpartition("/")[0]
    return [home + path[1:], *([f"{home}{holder[1:]}/"] if holder.count("/") > 1 else [])]


def _is_own(link: str) -> bool:
    path = unquote(urlsplit("/" + link.lstrip("/")).path).rstrip("/") + "/"
    with suppress(Resolver404):
        if resolve(path).url_name != "wagtail_serve":
            return True
    return bool(Page.objects.filter(url_path__in=pages_at(path)).exists())
