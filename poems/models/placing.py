"""Where the app's pages may go, and how their models keep clear of a host project's."""

from typing import Any

from django.db import models

from poems.hosting import is_guest


def under(parent: str) -> list[str] | None:
    """A page's `parent_page_types`. In a host's site it may go under any page."""
    return None if is_guest() else [parent]


def parent_link() -> Any:
    """Django's own would name its reverse after the class, and clash with a host's `HomePage`."""
    return models.OneToOneField(
        "wagtailcore.Page",
        models.CASCADE,
        auto_created=True,
        parent_link=True,
        primary_key=True,
        serialize=False,
        related_name="poems_%(class)s",
    )
