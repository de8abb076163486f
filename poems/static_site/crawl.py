"""Every file of a static site, found by following links from the public pages."""

import json
from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import quote, unquote, urljoin, urlsplit

import regex
from django.template.loader import render_to_string
from django.urls import reverse

from poems.models import Generation, Job
from poems.searching.static_index import index_files
from poems.serving.content_policy import policy
from poems.serving.old_addresses import QUERY_NAMES
from poems.serving.own_addresses import live_urls, without_host
from poems.serving.static_copy import Static
from poems.static_site.addresses import Address, absolute_link, relative_link
from poems.static_site.asking import StaticRequest, ask, theme_files
from poems.static_site.links import change_links
from poems.static_site.public import PublicSite
from poems.static_site.search import entry_of, searched_pages
from poems.static_site.withdrawn import present_terms, remember_export

_HTML = "text/html"
_WITH_LINKS = (_HTML, "text/css", "text/javascript")
_NOT_FOUND = "404.html"
_HEAD = regex.compile(r"<head\b[^>]*>(?:\s*<meta charset[^>]*>)?", regex.IGNORECASE)
_MOST_HOPS = 10
_MOST_NAMED = 10


class File(NamedTuple):
    name: str
    content: bytes


class _Text(NamedTuple):
    """A file whose links are still those of the live site."""

    name: str
    address: Address
    text: str
    media_type: str = _HTML


class _Room:
    """The names that are still free, even on a disk that ignores case."""

    def __init__(self, files: Iterable[str]) -> None:
        self._files: set[PurePosixPath] = set()
        self._folders: set[PurePosixPath] = set()
        for name in files:
            self.claim(name)

    def claim(self, name: str) -> bool:
        path = PurePosixPath(name.casefold())
        if path in self._folders or not self._files.isdisjoint([path, *path.parents]):
            return False
        self._files.add(path)
        self._folders.update(path.parents)
        return True


class Crawl:
    def __init__(self, url: str, show: Callable[[int, int], object]) -> None:
        """`url` has been through `site_url`. `show` gets the count of pages done, and of all."""
        self._url, self._show = url, show
        self._public = PublicSite()
        self._generation, self._terms = _generation(), present_terms()
        self._redirects = dict(self._public.redirects())
        self._live_urls = live_urls()
        # A link to a page can be written long before the page is.
        self._names: dict[Address, str | None] = {
            Address(path): Address(path).file() for path in self._public.pages
        }
        self._written = {_NOT_FOUND}
        self._waiting: list[_Text] = []
        self._dead_links: dict[str, str] = {}
        self._unkept: list[str] = []
        self._head = render_to_string(
            "poems/static_site/head.html", {"policy": policy(None), "names": QUERY_NAMES}
        )

    def files(self) -> Iterator[File]:
        """Only a few pages are held at a time."""
        starts = [*self._public.starts(), theme_files()]
        for done, addresses in enumerate(starts):
            self._show(done, len(starts))
            for address in addresses:
                is_page = address.path in self._public.pages
                yield from self._take(address) if is_page else self._visit(address)
                yield from self._write_waiting()
        yield from self._search()
        yield from self._extras()
        self._show(len(starts), len(starts))

    def remember(self) -> None:
        """Call it once the files are in place."""
        remember_export(self._url, self._terms)

    @property
    def remarks(self) -> list[str]:
        """What the editor should know, once all the files have been taken."""
        dead = [f"{link} (on {holder})" for link, holder in self._dead_links.items()]
        listed = {
            "These links lead to nothing public, so only their words are kept": dead,
            "These pages have addresses that no file can have": self._public.unusable,
            "These old addresses cannot be files, and do not redirect": self._unkept,
        }
        said = [f"{what}: {_some(items)}" for what, items in listed.items() if items]
        if Job.objects.active().filter(kind=Job.SCORING).exists():
            said.append("Some poems are still being scored. Export again for their Remix Mode.")
        elif _generation() != self._generation:
            said.append("The site changed during the export. Export again to have every change.")
        return said

    def _request(self, address: Address) -> StaticRequest:
        return StaticRequest(self._url, self._public.site, address)

    def _visit(self, address: Address) -> Iterator[File]:
        if address not in self._names:
            self._names[address] = None
            if self._public.admits(address.path):
                yield from self._take(address)

    def _take(self, address: Address) -> Iterator[File]:
        reply = ask(self._request(address), self._public.page_at(address.path))
        if reply is None:
            return
        name = self._names[address] = address.file(reply.media_type, reply.attachment)
        if name in self._written:  # Two queries can ask for one file.
            return
        self._written.add(name)
        if reply.media_type in _WITH_LINKS and not reply.attachment:
            text = reply.content.decode(errors="surrogateescape")
            self._waiting.append(_Text(name, address, text, reply.media_type))
        else:
            yield File(name, reply.content)

    def _write_waiting(self) -> Iterator[File]:
        while self._waiting:
            each = self._waiting.pop()
            if each.media_type == _HTML:
                headed = _HEAD.sub(lambda head: head[0] + self._head, each.text, count=1)
                each = each._replace(text=headed)
            text = yield from self._relinked(each)
            yield File(each.name, text.encode(errors="surrogateescape"))

    def _relinked(self, holder: _Text) -> Generator[File, None, str]:
        """Take in what it links to, and return its text with links to those files."""
        links: list[str] = []
        change_links(holder.text, holder.media_type, links.append)
        changed = {}
        for link in dict.fromkeys(links):
            yield from self._follow(link, holder.address)
            changed[link] = self._changed(link, holder)
        return change_links(holder.text, holder.media_type, changed.get)

    def _follow(self, link: str, holder: Address) -> Iterator[File]:
        for address, _ in self._leads(link, holder):
            yield from self._visit(address)
            if self._names[address]:
                return

    def _leads(self, link: str, holder: Address) -> Iterator[tuple[Address, str]]:
        """The addresses that the live site would try in turn, each with the link's remainder."""
        for _ in range(_MOST_HOPS):
            if (inner := self._within(link, holder)) is None:
                return
            address, rest = Address.parse(inner)
            is_file = bool(PurePosixPath(address.path).suffix)
            yield (Address(address.path) if is_file else address), rest
            path = address.path.rstrip("/")
            yield Address(f"{path}/", address.query), rest
            if path not in self._redirects:
                return
            link = self._redirects[path] + rest

    def _within(self, link: str, holder: Address) -> str | None:
        """The link from the site's root, or None if it leads elsewhere or stays on its page."""
        for url in (self._url, *sorted(self._live_urls)):
            if f"{link}/".startswith(f"{url}/"):
                return "/" + link.removeprefix(url).lstrip("/")
        is_elsewhere = regex.match(r"[#]|//|[^/?#]*:|$", link)
        return None if is_elsewhere else urljoin(quote(holder.path), link)

    def _changed(self, link: str, holder: _Text) -> str | None:
        is_full = f"{link}/".startswith(f"{self._url}/")
        for address, rest in self._leads(link, holder.address):
            if name := self._names[address]:
                # The page for a missing address is served from any folder.
                if is_full or holder.name == _NOT_FOUND:
                    return absolute_link(self._url, name) + rest
                return relative_link(holder.name, name) + rest
        inner = self._within(link, holder.address)
        if inner is None or ("://" in link and without_host(link) == link):
            return link
        onward = self._redirects.get(Address.parse(inner)[0].path.rstrip("/"), "")
        if "://" in onward:
            return onward
        self._dead_links.setdefault(unquote(urlsplit(inner).path), holder.address.path)
        return None

    def _search(self) -> Iterator[File]:
        address, indexed = Address(reverse("search")), []
        request = self._request(address)
        for page in searched_pages(self._public.query):
            if Address(unquote(page.get_url_parts(request)[2])) in self._names:
                indexed.append((page.pk, page.search_group, searchable := page.searchable))
                entry = _Text(address.file(), address, entry_of(page, request))
                fields = [each for each in searchable.fields if each.text]
                content = {"fields": fields, "html": (yield from self._relinked(entry))}
                yield self._json(f"{address.path[1:]}pages/{page.pk}.json", content)
        for name, content in index_files(indexed).items():
            yield self._json(address.path[1:] + name, content)

    def _json(self, name: str, content: object) -> File:
        self._written.add(name)
        return File(name, json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode())

    def _extras(self) -> Iterator[File]:
        request = self._request(Address("/404/"))
        page = render_to_string(_NOT_FOUND, request=request)
        self._waiting.append(_Text(_NOT_FOUND, Address("/"), page))
        yield File(".nojekyll", b"")  # Without it, GitHub Pages drops names that start with _.
        for new in self._redirects.values():
            yield from self._follow(new, Address("/"))
        yield from self._write_waiting()
        room = _Room(self._written)
        for old, new in self._redirects.items():
            yield from self._redirect(old, new, room)

    def _redirect(self, old: str, new: str, room: _Room) -> Iterator[File]:
        path, _, query = old.partition("?")
        is_file = path.endswith((".html", ".htm", ".xml", ".rss", ".atom"))
        address = Address(path if is_file else f"{path.rstrip('/')}/", query)
        if not address.is_storable or (query and path != "/"):
            self._unkept.append(old)
            return
        if new == reverse("feed") and not query:  # A feed reader follows no page's redirect.
            feed = ask(self._request(Address(new)))
            if feed and room.claim(name := address.file(feed.media_type)):
                yield File(name, feed.content)
        is_page = new in self._public.pages and not (is_file or query)
        declared = self._public.routes(new, Static.PAGE) if is_page else []
        routes = [each for each in declared if self._names[Address(new + each)]]
        for route in ("", *routes):
            moved = Address(address.path + route, query)
            link = self._changed(new + route, _Text(moved.file(), Address("/"), ""))
            if link and room.claim(moved.file()):
                canonical = urljoin(absolute_link(self._url, moved.file()), link)
                context = {"link": link, "canonical": canonical}
                page = render_to_string("poems/static_site/redirect.html", context)
                yield File(moved.file(), page.encode())


def _generation() -> str | None:
    return Generation.objects.values_list("token", flat=True).first()


def _some(items: list[str]) -> str:
    more = len(items) - _MOST_NAMED
    return ", ".join(items[:_MOST_NAMED]) + (f" and {more} more." if more > 0 else ".")
