"""A picture or a recording is served only by way of a page that uses it, with that page's privacy.

Its address names that holder: a page's id, a proof link's token, `site` for the logo and favicon,
or `preview` for an editor's unsaved form.
"""

from typing import Any

from django.http import Http404, HttpRequest
from wagtail.models import Page

from poems.models import ProofLink, SiteSettings
from poems.serving.poem import is_open_to

SITE, PREVIEW = "site", "preview"
HOLDER_KEY = rf"{SITE}|{PREVIEW}|[0-9a-f]{{32}}|[0-9]{{1,9}}"
WIDTHS = (80, 160, 400, 800, 1200, 1600, 2400)


def holder_key(request: HttpRequest | None, holder: Page | SiteSettings) -> str:
    if getattr(request, "is_preview", False):
        return PREVIEW
    if isinstance(holder, SiteSettings):
        return SITE
    return str(getattr(request, "proof_token", holder.pk))


def require_picture(request: HttpRequest, key: str, image_id: int) -> None:
    if not (
        _is_editor(request, key) or image_id in getattr(_holder(request, key), "pictures", set)()
    ):
        raise Http404("No page that is open to you has this picture.")


def require_recording(request: HttpRequest, key: str, document_id: int) -> None:
    if not (
        _is_editor(request, key)
        or getattr(_holder(request, key), "recording_id", None) == document_id
    ):
        raise Http404("No page that is open to you has this recording.")


def _is_editor(request: Any, key: str) -> bool:
    return key == PREVIEW and request.user.has_perm("wagtailadmin.access_admin")


def _holder(request: HttpRequest, key: str) -> Any:
    if key == SITE:
        return SiteSettings.load(request)
    if len(key) == 32:
        link = ProofLink.objects.filter(token=key).first()
        return link and link.page.get_latest_revision_as_object()
    page = Page.objects.filter(pk=key).first() if key.isdecimal() else None
    return page.specific if page and is_open_to(request, page) else None
