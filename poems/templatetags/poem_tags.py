from json import JSONEncoder
from typing import Any

from django import template
from django.utils.html import json_script
from django.utils.safestring import SafeString
from wagtail.models import Site

from poems.rendering.variorum import nodes_html
from poems.rendering.verse import inline
from poems.rendering.wording import percent
from poems.serving.poem import ServedPoem
from poems.views import routes
from scoring.markup import parse

register = template.Library()
register.filter("nodes", nodes_html)
register.filter("percent", percent)


@register.filter
def tabs(served: ServedPoem) -> list[routes.Route]:
    return [route for route in routes.POEM if route.tab and route.is_shown(served)]


@register.filter
def whole_percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


@register.filter
def italics(text: str) -> SafeString:
    return inline(parse(text))


@register.filter
def opening(text: str) -> str:
    """A poem's first lines run together, for link previews."""
    return " / ".join(" ".join(line.split()) for line in text[:400].split("\n") if line.strip())


class _CompactEncoder(JSONEncoder):
    item_separator, key_separator = ",", ":"


@register.filter
def compact_json_script(value: Any, element_id: str) -> SafeString:
    return json_script(value, element_id, _CompactEncoder)


@register.simple_tag(takes_context=True)
def menu_pages(context: Any) -> Any:
    site = Site.find_for_request(context.get("request"))
    return site.root_page.get_children().live().public().in_menu() if site else []
