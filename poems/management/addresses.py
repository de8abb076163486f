"""Finding the page that a command's argument names, by its address or its slug."""

from urllib.parse import unquote, urlsplit

from django.core.management.base import CommandError
from wagtail.models import Page


def last_part(address: str) -> str:
    return unquote(urlsplit(address).path).strip("/").rpartition("/")[2]


def page_at(address: str, *kinds: type[Page]) -> Page:
    pages = Page.objects.type(*kinds).filter(slug=last_part(address))
    path = f"/{unquote(urlsplit(address).path).strip('/')}/"
    found = [page for page in pages if page.url_path.endswith(path)]
    if len(found) > 1:
        raise CommandError(f"“{address}” could be {' or '.join(page.url for page in found)}.")
    if not found:
        names = " or ".join(str(kind._meta.verbose_name) for kind in kinds)
        raise CommandError(f"There is no {names} at “{address}”.")
    return found[0].specific
