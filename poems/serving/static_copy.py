"""Telling a request that is made for a static site, where there will be no server to ask."""

from django.http import HttpRequest


def is_static(request: HttpRequest | None) -> bool:
    return getattr(request, "is_static", False)
