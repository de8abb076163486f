from typing import Any

from django import template
from wagtail.models import Page

from poems.models import CitedVersion, ReaderSelection
from poems.models.own_page import plans_awaiting

register = template.Library()


@register.simple_tag
def lost_with(page: Page) -> dict[str, int]:
    """What readers and scholars have kept of the poems at or under `page`."""
    kept: dict[str, Any] = {"remixes": ReaderSelection.objects, "versions": CitedVersion.objects}
    return {
        name: rows.filter(page__path__startswith=page.path).count() for name, rows in kept.items()
    }


@register.simple_tag
def aliases_of(page: Page) -> int:
    """Wagtail unpublishes a page's aliases when it deletes the page."""
    aliases = Page.objects.live().filter(alias_of__path__startswith=page.path)
    return int(aliases.exclude(path__startswith=page.path).count())


register.simple_tag(plans_awaiting)


@register.simple_tag(takes_context=True)
def overridden_template(context: Any) -> Any:
    """Render the template that this one overrides, where that has no block to extend."""
    origin = context.render_context.template.origin
    found, _ = context.template.engine.find_template(origin.template_name, skip=[origin])
    return found.render(context)
