"""Downloading the public site as a zip of static files."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.conf import settings
from django.core.cache import caches
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase, JsonResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from filelock import FileLock, Timeout
from wagtail.permissions import page_permission_policy

from poems.admin.base import AdminPage
from poems.hosting import is_guest
from poems.static_site.addresses import ExportError, site_url
from poems.static_site.archive import zipped
from poems.static_site.crawl import Crawl
from poems.static_site.withdrawn import forget_export, withdrawn_since_export

_STOPPED = "The export stopped before its end, so the zip is not whole."


def may_export_site(user: Any) -> bool:
    return not is_guest() and bool(page_permission_policy.user_has_permission(user, "publish"))


class SiteExportForm(forms.Form):
    url = forms.CharField(
        label="Where it will be served",
        max_length=500,
        help_text="Such as https://poems.example.org or https://example.org/magazine",
    )
    run = forms.CharField(max_length=50, required=False, widget=forms.HiddenInput)
    """The page's name for this export, so that it does not show an earlier one's progress."""

    def clean_url(self) -> str:
        try:
            return site_url(self.cleaned_data["url"])
        except ExportError as error:
            raise forms.ValidationError(str(error)) from error


class SiteExportView(AdminPage):
    template_name = "poems/admin/site_export.html"
    page_title = "Export the site"
    header_icon = "download"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if not may_export_site(request.user):
            raise PermissionDenied
        return super().dispatch(request, *args, **kwargs)

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        last = caches["exports"].get(request.user.pk, {})
        if "progress" in request.GET:
            return JsonResponse(last)
        form = SiteExportForm(initial={"url": last.get("url")})
        return super().get(request, form=form, export=withdrawn_since_export())

    def post(self, request: HttpRequest) -> HttpResponseBase:
        if "forget" in request.POST:
            forget_export()
            return redirect("wagtailadmin_home")
        form = SiteExportForm(request.POST)
        if form.is_valid():
            try:
                next(content := _zip_of_site(request.user.pk, **form.cleaned_data))
            except Timeout:
                form.add_error(None, "The site is being exported already. Wait until that ends.")
            except ExportError as error:
                form.add_error(None, str(error))
            else:
                request.META.pop("HTTP_ACCEPT_ENCODING", None)  # It is compressed already.
                headers = {"Content-Disposition": content_disposition_header(True, "site.zip")}
                return StreamingHttpResponse(
                    content, content_type="application/zip", headers=headers
                )
        response: HttpResponseBase = super().get(request, form=form)
        return response


def _zip_of_site(user_id: Any, url: str, run: str) -> Iterator[bytes]:
    """The first chunk is empty, and comes once the export is sure to start. No copy is kept."""
    state: dict[str, Any] = {"url": url, "run": run}

    def report(**news: Any) -> None:
        if news.items() - state.items():
            state.update(news)
            caches["exports"].set(user_id, state)

    with FileLock(settings.REMIXCMS_HOME / "export.lock", blocking=False, thread_local=False):
        crawl = Crawl(url, lambda done, total: report(percent=100 * done // total))
        yield b""
        ending = _STOPPED
        try:
            yield from zipped(crawl.files())
            crawl.remember()
            ending = "\n".join(["The zip is complete.", *crawl.remarks])
        finally:
            report(ending=ending)
