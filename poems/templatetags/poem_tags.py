from typing import Any

from django import template
from django.utils.safestring import SafeString
from wagtail.models import Site

from poems.typesetting import inline
from scoring.markup import parse

register = template.Library()


@register.filter
def italics(text: str) -> SafeString:
    return inline(parse(text))


@register.filter
def opening(text: str) -> str:
    """A poem's first lines run together, for link previews."""
    return " / ".join(" ".join(line.split()) for line in text[:400].split("\n") if line.strip())


@register.simple_tag(takes_context=True)
def menu_pages(context: Any) -> Any:
    site = Site.find_for_request(context.get("request"))
    return site.root_page.get_children().live().public().in_menu() if site else []
