"""The addresses that a static site starts from, and those that it may go on to."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from django.conf import settings
from django.db.models import prefetch_related_objects
from django.urls import reverse
from wagtail.contrib.redirects.models import Redirect
from wagtail.models import Page, Site

from poems.hosting import is_guest
from poems.models import CitedVersion, PoemPage, ReaderSelection
from poems.models.public import only_public
from poems.serving.own_addresses import route_name
from poems.static_site.addresses import Address, ExportError

PAGE_ROUTES = ("variorum/", "stalls/", "embed/")
_FILE_ROUTES = ("remix/", "tei/")
_ROUTES = (*PAGE_ROUTES, *_FILE_ROUTES, "card/", "chapbook/", "download/", "epub/", "export/")
_NEEDING_A_SERVER = ("cite", "proof")


class PublicSite:
    def __init__(self) -> None:
        if is_guest():
            raise ExportError(
                "Only a site of RemixCMS’s own can be exported, not another project’s."
            )
        self.site = Site.objects.select_related("root_page").get(is_default_site=True)
        home = self.site.root_page
        self.query = only_public(Page.objects).descendant_of(home, inclusive=True)
        rows = self.query.order_by("path").values_list("url_path", "pk")
        everything = {f"/{path.removeprefix(home.url_path)}": pk for path, pk in rows}
        self.pages = {path: pk for path, pk in everything.items() if _is_page(path)}
        """The id of each public page, by its path."""
        self._load = lru_cache(4)(_load)
        self.unusable = [path for path in everything if path not in self.pages]
        if "/" not in self.pages:
            raise ExportError(
                "The home page is private or unpublished, so there is no public site."
            )

    def starts(self) -> list[list[Address]]:
        """Each page with its sub-routes, and then each saved remix and cited version."""
        routes = ("", *PAGE_ROUTES, *_FILE_ROUTES)
        starts = [[Address(path + route) for route in routes] for path in self.pages]
        for model, name in ((ReaderSelection, "saved_remix"), (CitedVersion, "cited_version")):
            tokens = model.objects.filter(page__in=self.query).order_by("token")
            paths = (reverse(name, args=[each]) for each in tokens.values_list("token", flat=True))
            starts += [[Address(path), Address(f"{path}tei/")] for path in paths]
        others = [*map(reverse, ("search", "feed", "sitemap", "site_words")), "/robots.txt"]
        return [*starts, [Address(each) for each in others]]

    def page_at(self, path: str) -> Any:
        """The public page that has this address, as its own or as one of its routes."""
        holder, _, route = path.removesuffix("/").rpartition("/")
        is_route = f"{route}/" in _ROUTES and f"{holder}/" in self.pages and _is_page(path)
        pk = self.pages.get(path) or (is_route and self.pages[f"{holder}/"])
        return self._load(pk) if pk else None

    def admits(self, path: str) -> bool:
        """Only what is named here is ever asked for: never the admin, a proof or a classroom."""
        if not Address(path).is_storable:
            return False
        if path.startswith(settings.STATIC_URL) or self.page_at(path):
            return True
        if route_name(path) == "wagtaildocs_serve":
            return True
        return route_name(path, "poems.urls") not in ("", *_NEEDING_A_SERVER)

    def redirects(self) -> Iterator[tuple[str, str]]:
        """Each old address with where it leads. One to a page that is not public is left out."""
        paths = {pk: path for path, pk in self.pages.items()}
        # Of two from one address, the site's own comes later, and holds.
        found = Redirect.get_for_site(self.site).order_by("pk")
        for each in sorted(found, key=lambda each: bool(each.site_id)):
            if each.redirect_page_id in paths:
                route = each.redirect_page_route_path.lstrip("/")
                yield unquote(each.old_path), paths[each.redirect_page_id] + route
            elif not each.redirect_page_id and each.redirect_link.startswith(("/", "http")):
                yield unquote(each.old_path), each.redirect_link


def _load(pk: int) -> Any:
    page = Page.objects.filter(pk=pk).specific().first()
    if isinstance(page, PoemPage):
        prefetch_related_objects([page], "contributors__person", "witnesses", "annotations")
    return page


def _is_page(path: str) -> bool:
    return Address(path).is_storable and route_name(path) == "wagtail_serve"
