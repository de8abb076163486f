"""The first page of an import, which takes the files. Nothing is made until after the preview."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from poems.actions.importing.start_import import start_import
from poems.admin.base import AdminPage
from poems.admin.import_forms import UploadForm
from poems.formats.files import Intake
from poems.formats.imported import MAX_POSTS
from poems.models import Import, PoemIndexPage

_LISTED = 12


def may_import(user: Any) -> bool:
    index = PoemIndexPage.objects.first()
    return bool(index and index.permissions_for_user(user).can_add_subpage())


class ImportingPage(AdminPage):
    page_title = "Import poems"
    header_icon = "upload"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not may_import(request.user):
            raise PermissionDenied
        return super().dispatch(request, *args, **kwargs)

    def own_imports(self) -> Any:
        return Import.objects.filter(owner=self.request.user.pk)

    def show(self, **context: Any) -> HttpResponse:
        return self.render_to_response(self.get_context_data(**context))


class ImportView(ImportingPage):
    template_name = "poems/admin/import/upload.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._ask(UploadForm())

    def post(self, request: HttpRequest) -> HttpResponse:
        upload = UploadForm(request.POST, request.FILES)
        if not upload.is_valid():
            return self._ask(upload)
        files = upload.cleaned_data["documents"]
        intake = Intake(split=not upload.cleaned_data["one_to_a_file"])
        for file in files:
            intake.add(file.name, file.file)
            if len(intake.pieces) > MAX_POSTS:
                upload.add_error("documents", f"Import at most {MAX_POSTS:,} pieces at a time.")
                return self._ask(upload)
        intake.finish()
        if not intake.pieces:
            return self._ask(upload, intake.problems)
        name = files[0].name + (f" and {len(files) - 1} more" if len(files) > 1 else "")
        return redirect(start_import(intake, name, request.user, not upload.cleaned_data["afresh"]))

    def _ask(self, upload: UploadForm, problems: list[str] | None = None) -> HttpResponse:
        earlier = self.own_imports().only("name", "state", "created_at").order_by("-id")
        unfinished = earlier.exclude(state=Import.State.DONE)
        finished = earlier.filter(state=Import.State.DONE)[:_LISTED]
        return self.show(upload=upload, problems=problems, earlier=[*unfinished, *finished])
