from datetime import datetime
from typing import Any

import regex
from django.contrib.syndication.views import Feed
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import format_html

from poems.models import PoemPage, SiteSettings
from poems.models.poem import public_poems
from poems.rendering.verse import inline


def _printable(name: str) -> str:
    """XML cannot hold the control characters that a pasted title may bring."""
    return regex.sub(r"[\p{Cc}\ufffe\uffff]", " ", name)


class PoemFeed(Feed):  # type: ignore[type-arg]
    """The newest poems, as published."""

    feed_type = Atom1Feed
    link = "/"

    def title(self) -> str:
        return _printable(SiteSettings.load().name)

    author_name = title

    def items(self) -> Any:
        return public_poems().order_by("-first_published_at", "-id")[:30]

    def item_title(self, item: PoemPage) -> str:
        return _printable(item.title)

    def item_description(self, item: PoemPage) -> str:
        # A feed reader has none of the site's styles; only `pre` keeps indents there.
        return format_html('<pre dir="auto">{}</pre>', inline(item.body))

    def item_link(self, item: PoemPage) -> str:
        return str(item.get_url_parts()[2])

    def item_guid(self, item: PoemPage) -> str:
        return f"urn:uuid:{item.translation_key}"

    def item_author_name(self, item: PoemPage) -> str | None:
        return _printable(item.attribution) or None

    def item_pubdate(self, item: PoemPage) -> datetime | None:
        return item.first_published_at  # type: ignore[no-any-return]

    def item_updateddate(self, item: PoemPage) -> datetime | None:
        return item.last_published_at  # type: ignore[no-any-return]
