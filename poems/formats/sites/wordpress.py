"""A WordPress export, as Tools → Export writes it."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from html import escape, unescape
from typing import Any
from urllib.parse import unquote

import regex

from poems.formats.archives import read_xml
from poems.formats.decoding import decode
from poems.formats.html import BLOCKS, check_html, parse_html, read_html, words_of
from poems.formats.imported import (
    MAX_POSTS,
    Contents,
    FormatError,
    ImportedPoem,
    LeftOut,
    Post,
    check_count,
)
from poems.formats.sites.posts import OF_POEMS, UNKNOWN_TYPE, first_reason, moment, read_post
from poems.formats.sites.prose import picture_block
from scoring.text import normalise

_MOST_TAGS = 2_000_000
_CONTROL = regex.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_ORIGIN = regex.compile(r"^(?:https?:)?//([^/?#]*)")
_MACHINERY = regex.compile(
    r"attachment|nav_menu_item|revision|custom_css|oembed_cache|wp_.*|acf-.*"
)
# An export does not say which types were public. These are taken to be, and no others.
_PUBLIC = regex.compile(rf"(?i)|post|page|(?:cpt-)?(?:{OF_POEMS.pattern})")
# The words of these are other people's, and are not even shown.
_RECORDS = regex.compile(
    r"(?i)feedback|flamingo_.*|wpcf7_.*|wpforms.*|nf_sub|shop_.*|user_request"
    r"|(?:.*[-_])?(?:order|payment|message|contact|subscriber|customer|log)s?"
)
_BLOCK_TAG = (
    rf"</?(?:{'|'.join(sorted(BLOCKS))}|t[dh]|tbody|thead|tfoot|select|option|form)\b[^<>]*+>"
)
_AROUND_BLOCK = regex.compile(rf"({_BLOCK_TAG})", regex.IGNORECASE)
_VERBATIM = regex.compile(r"(<(pre|script|style)\b.*?(?:</\2>|\Z))", regex.DOTALL | regex.I)
_LINE_END = regex.compile(r"(?:<br ?/?>)? *+\n([ \t]*+)", regex.IGNORECASE)
_CAPTION = regex.compile(
    r"\[(?:wp_)?caption\b([^\]]*+)\]\s*+((?:<a [^<>]*+>\s*+)?<img [^<>]*+>(?:\s*+</a>)?)"
    r"(.{0,5000}?)\[/(?:wp_)?caption\]",
    regex.DOTALL,
)
_GALLERY = regex.compile(r"\[gallery\b([^\]]*+)\]")
_SHORTCODE = regex.compile(
    r"\[/?(?:audio|video|embed|playlist|youtube|vimeo|soundcloud|contact-f[\w-]+|(?:vc|et_pb)_\w+)"
    r"\b[^\]\n]*+\]"
)


def is_wordpress_export(data: bytes) -> bool:
    return b"wordpress.org/export/" in data[:20_000].replace(b"\0", b"")


def read_wordpress(data: bytes) -> Contents:
    check_count(data.count(b"<item>"), MAX_POSTS, "posts, pages and attachments")
    check_count(data.count(b"<"), _MOST_TAGS, "tags")
    # WordPress copies control characters into its XML, and plugins print empty lines before it.
    text = _CONTROL.sub("\n", decode(data)).lstrip()
    return _Export(read_xml(text.encode(), "utf-8")).read()


def _value(element: Any, name: str) -> str:
    return str(element.findtext(f"{{*}}{name}") or "").strip()


def _encoded(item: Any, kind: str) -> str:
    found = (each for each in item.iterfind("{*}encoded") if f"/{kind}/" in each.tag)
    return normalise(next((each.text or "" for each in found), ""))


def _plain(html: str) -> str:
    return " ".join(words_of(parse_html(html)).split())


class _Export:
    def __init__(self, root: Any) -> None:
        self._items = root.findall("channel/item")
        address = root.findtext("channel/{*}base_blog_url") or root.findtext("channel/link") or ""
        origin = _ORIGIN.match(address.strip())
        self._host = origin[1] if origin else ""
        self._home = _ORIGIN.sub("", address.strip()).rstrip("/") if origin else ""
        self._authors = {_value(e, "author_login"): e for e in root.iterfind("channel/{*}author")}
        self._categories = {
            _value(each, "category_nicename"): each for each in root.iterfind("channel/{*}category")
        }
        uploads = [each for each in self._items if _value(each, "post_type") == "attachment"]
        self._uploads = {_value(each, "post_id"): each for each in uploads}
        self._attached = defaultdict(list)
        for upload in uploads:
            self._attached[_value(upload, "post_parent")].append(upload)

    def read(self) -> Contents:
        site = Contents()
        for item in self._items:
            title = _plain(_value(item, "title"))
            kind, content = _value(item, "post_type"), _encoded(item, "content")
            if _MACHINERY.fullmatch(kind):
                said = _plain(f"{_value(item, 'title')} {_encoded(item, 'excerpt')} {content}")
                what = (
                    "Labels in the media library" if kind == "attachment" else "Menus and templates"
                )
                site.left_out += [LeftOut(what, said)] if said else []
                continue
            if _RECORDS.fullmatch(kind):
                said = f"{kind} {_value(item, 'post_id')}"
                site.left_out.append(LeftOut("Messages, orders and other records", said))
                continue
            if _why_draft(item):
                site.hidden.update(self._addresses(item))
            for comment in item.iterfind("{*}comment"):
                said = f"{_value(comment, 'comment_author')}: {_value(comment, 'comment_content')}"
                site.left_out.append(LeftOut("Comments", _plain(said)))
            if _value(item, "status") in ("trash", "auto-draft"):
                site.left_out.append(LeftOut("Posts in the bin", f"{title}\n{_plain(content)}"))
                continue
            try:
                check_html(content.encode())
                html = self._html(item, content, site.left_out)
                if _plain(html) or "<img" in html:
                    site.poems.append(self._post(item, title, html))
                else:
                    site.left_out.append(LeftOut("Posts with no text", f"{title} {html}".strip()))
            except FormatError as error:
                site.problems.append(f"{title or _value(item, 'link')}: {error}")
        unknown = {e.post.categories[0] for e in site.poems if e.post and e.set_aside}
        site.remarks = [
            f"Posts of the type “{each}” may not have been public, and are left out. "
            "To import them, choose that as a category of poems."
            for each in sorted(unknown)
        ]
        return site

    def _post(self, item: Any, title: str, html: str) -> ImportedPoem:
        login, kind = _value(item, "creator"), _value(item, "post_type")
        author = self._authors.get(login)
        terms = defaultdict(list)
        for term in item.iterfind("category"):
            terms[term.get("domain", "category")].append(_plain(term.text or ""))
        date = moment(_value(item, "post_date_gmt")) or moment(_value(item, "post_date"))
        cover = self._uploads.get(_meta(item, "_thumbnail_id"))
        post = Post(
            why_draft=_why_draft(item),
            published_at=date.isoformat() if date else "",
            slug=unquote(_value(item, "post_name")),
            summary=_plain(_encoded(item, "excerpt")),
            categories=([] if kind in ("post", "") else ["Pages" if kind == "page" else kind])
            + terms.pop("category", []),
            tags=[
                name
                for domain, names in terms.items()
                if domain not in ("post_format", "author")
                for name in names
            ],
            addresses=self._addresses(item),
            listings=self._listings(item, login, _value(item, "post_date")),
            blocks=[] if cover is None else [picture_block(*_picture(cover))],
        )
        verse = read_html(html)
        verse.title = title
        name = "" if author is None else _value(author, "author_display_name")
        verse.poet = unescape(name or login)
        hint = "verse" if html.count("<p") == html.count("<pre") and "-verse" in html else ""
        found = read_post(post, verse, html, self._host, hint)
        is_known = _PUBLIC.fullmatch(kind.replace("_", "-"))
        return found if is_known else replace(found, set_aside=UNKNOWN_TYPE)

    def _addresses(self, item: Any) -> list[str]:
        number, link = _value(item, "post_id"), _ORIGIN.sub("", _value(item, "link"))
        slug, guid = _value(item, "post_name"), _ORIGIN.sub("", _value(item, "guid"))
        found = [link, guid if guid.startswith("/") else ""]
        if number:
            found += [f"{self._home}/?{name}={number}" for name in ("p", "page_id")]
            for upload in self._attached[number]:
                found.append(_ORIGIN.sub("", _value(upload, "link")))
        if slug and slug in link:
            found += [old.join(link.rsplit(slug, 1)) for old in _metas(item, "_wp_old_slug")]
        return list(dict.fromkeys(filter(None, found)))

    def _listings(self, item: Any, login: str, date: str) -> dict[str, list[str]]:
        found = {"/feed/": ["feed"], "/?feed=rss2": ["feed"], "/feed/atom/": ["feed"]}
        if regex.match(r"[12]\d{3}-\d\d", date):
            found |= {f"/{date[:4]}/": ["index"], f"/{date[:4]}/{date[5:7]}/": ["index"]}
        if login:
            found[f"/author/{login.lower().replace(' ', '-').replace('.', '-')}/"] = ["author"]
        if login in self._authors and (number := _value(self._authors[login], "author_id")):
            found[f"/?author={number}"] = ["author"]
        for term in item.iterfind("category[@nicename]"):
            slug, listed = term.get("nicename"), ["tag", _plain(term.text or "")]
            if term.get("domain") == "post_tag":
                found |= {f"/tag/{slug}/": listed, f"/?tag={slug}": listed}
            elif term.get("domain") == "category":
                found |= dict.fromkeys(self._category_addresses(slug), listed)
        return {self._home + address: listed for address, listed in found.items()}

    def _category_addresses(self, slug: str) -> list[str]:
        found, path = [f"/category/{slug}/"], [slug]
        if slug in self._categories:
            found.append(f"/?cat={_value(self._categories[slug], 'term_id')}")
        while path[0] in self._categories and len(path) < 10:
            if not (parent := _value(self._categories[path[0]], "category_parent")):
                break
            path.insert(0, parent)
        return [*found, f"/category/{'/'.join(path)}/"]

    def _html(self, item: Any, content: str, left_out: list[LeftOut]) -> str:
        """The content as WordPress would show it."""

        def gallery(shortcode: regex.Match[str]) -> str:
            named = regex.search(r'ids="([^"]*)"', shortcode[1])
            uploads = self._attached[_value(item, "post_id")]
            if named:
                numbers = regex.findall(r"\d+", named[1])
                uploads = [self._uploads[each] for each in numbers if each in self._uploads]
            left_out.append(LeftOut("Shortcodes", shortcode[0]))
            pictures = (map(escape, _picture(each)) for each in uploads[:200])
            return "".join(f'<img src="{source}" alt="{said}">' for source, said in pictures)

        content = _GALLERY.sub(gallery, _CAPTION.sub(_figure, content), count=50)
        left_out += [LeftOut("Shortcodes", each) for each in _SHORTCODE.findall(content)]
        content = _SHORTCODE.sub("", content)
        return (content if "<!-- wp:" in content else _with_paragraphs(content)) + _notes(item)


def _why_draft(item: Any) -> str:
    status = _value(item, "status")
    return first_reason(
        {
            f"Its status is “{status[:50]}”.": status != "publish",
            "It has a password.": _value(item, "post_password"),
            "It is for members only.": _meta(item, "_members_access_role")
            or "subscribers" in _meta(item, "_jetpack_newsletter_access"),
        }
    )


def _metas(item: Any, key: str) -> list[str]:
    metas = item.iterfind("{*}postmeta")
    return [_value(each, "meta_value") for each in metas if _value(each, "meta_key") == key]


def _meta(item: Any, key: str) -> str:
    return next(iter(_metas(item, key)), "")


def _picture(upload: Any) -> tuple[str, str]:
    return _value(upload, "attachment_url"), _meta(upload, "_wp_attachment_image_alt")


def _figure(shortcode: regex.Match[str]) -> str:
    old_style = regex.search(r'caption="([^"]*)"', shortcode[1])
    caption = old_style[1] + shortcode[3] if old_style else shortcode[3]
    return f"<figure>{shortcode[2]}<figcaption>{caption}</figcaption></figure>"


def _notes(item: Any) -> str:
    """The block editor keeps a post's footnotes beside its content."""
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        notes = json.loads(_meta(item, "footnotes"))
        items = "".join(f'<li id="{escape(str(e["id"]))}">{e["content"]}</li>' for e in notes)
        return f'<ol class="footnotes">{items}</ol>' if items else ""
    return ""


def _with_paragraphs(content: str) -> str:
    """The classic editor stores an empty line for a paragraph, and a line end for a break."""
    pieces = _VERBATIM.split(content)
    del pieces[2::3]
    for at in range(0, len(pieces), 2):
        parts = _AROUND_BLOCK.split(pieces[at])
        for n in range(0, len(parts), 2):
            is_loose = n == 0 or parts[n - 1].startswith("</") or "\n\n" in parts[n].strip()
            stanzas = [each for each in regex.split(r"\n\n+", parts[n].strip("\n")) if each.strip()]
            lines = (_LINE_END.sub(_line_break, each.rstrip()) for each in stanzas)
            parts[n] = "".join(f"<p>{_indented(each)}</p>" if is_loose else each for each in lines)
        pieces[at] = "".join(parts)
    return "".join(pieces)


def _line_break(end: regex.Match[str]) -> str:
    return "<br>" + _indented(end[1])


def _indented(line: str) -> str:
    words = line.lstrip(" \t")
    return "&nbsp;" * len(line[: len(line) - len(words)].expandtabs(4)) + words
