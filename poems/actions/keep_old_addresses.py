"""Redirect the addresses that a renamed or moved page, and the pages under it, used to have.

Wagtail's own way leaves out a page that is taken down for the moment, and on SQLite it fails for
a section of a thousand poems.
"""

from django.db import transaction
from wagtail.contrib.redirects.models import Redirect
from wagtail.models import Page, Site

_AT_ONCE = 500
_LONGEST = Redirect._meta.get_field("old_path").max_length


@transaction.atomic
def keep_old_addresses(page: Page, url_path_before: str) -> None:
    if page.url_path == url_path_before:
        return
    pages = page.get_descendants(inclusive=True)
    known = pages.exclude(live=False, first_published_at=None).values_list("pk", "url_path")
    for site in Site.objects.exclude(root_page__in=pages).select_related("root_page"):
        if url_path_before.startswith(root := site.root_page.url_path):
            before = url_path_before.removeprefix(root)
            old = [(f"/{before}{path.removeprefix(page.url_path)}"[:-1], pk) for pk, path in known]
            for start in range(0, len(old), _AT_ONCE):
                _redirect(site, dict(old[start : start + _AT_ONCE]))


def _redirect(site: Site, ids_by_path: dict[str, int]) -> None:
    """A redirect that an editor made from one of the addresses stays."""
    site.redirects.filter(automatically_created=True, old_path__in=ids_by_path).delete()
    redirects = (
        Redirect(site=site, old_path=path, redirect_page_id=pk, automatically_created=True)
        for path, pk in ids_by_path.items()
        if len(path) <= _LONGEST
    )
    Redirect.objects.bulk_create(redirects, ignore_conflicts=True)
