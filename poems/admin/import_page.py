"""Importing in the admin. Nothing is made until the editor has seen the preview."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from wagtail.admin import messages

from poems.actions.import_poem import collect, find_imported, import_key, import_poem
from poems.actions.request_scoring import treat_as_bulk
from poems.admin.base import AdminPage
from poems.admin.import_forms import (
    MAX_CHARACTERS,
    MAX_POEMS,
    BatchForm,
    PoemGuesses,
    UploadForm,
    packed,
)
from poems.formats.files import Intake
from poems.formats.imported import MAX_FILE_BYTES
from poems.models import PoemIndexPage
from scoring.language.guess import guess_language


def may_import(user: Any) -> bool:
    index = PoemIndexPage.objects.first()
    return bool(index and index.permissions_for_user(user).can_add_subpage())


class ImportView(AdminPage):
    template_name = "poems/admin/import.html"
    page_title = "Import poems"
    header_icon = "upload"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not may_import(request.user):
            raise PermissionDenied
        self.index = PoemIndexPage.objects.get()
        self.may_publish = self.index.permissions_for_user(request.user).can_publish_subpage()
        return super().dispatch(request, *args, **kwargs)

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._show(upload=UploadForm())

    def post(self, request: HttpRequest) -> HttpResponse:
        return self._make() if "form-TOTAL_FORMS" in request.POST else self._preview()

    def _show(self, **context: Any) -> HttpResponse:
        return self.render_to_response(
            self.get_context_data(may_publish=self.may_publish, **context)
        )

    def _preview(self) -> HttpResponse:
        upload = UploadForm(self.request.POST, self.request.FILES)
        if not upload.is_valid():
            return self._show(upload=upload)
        intake = Intake(split=not upload.cleaned_data["one_to_a_file"])
        for file in upload.cleaned_data["documents"]:
            intake.add(file.name, file.read(MAX_FILE_BYTES + 1))
        length = sum(len(poem.text) + len(packed(poem)) // 4 for _, poem in intake.poems)
        if len(intake.poems) > MAX_POEMS or length > MAX_CHARACTERS:
            upload.add_error(
                "documents",
                f"Import at most {MAX_POEMS} poems, or {MAX_CHARACTERS:,} characters, at a time.",
            )
        if upload.errors or not intake.poems:
            return self._show(upload=upload, intake=intake)
        guesses = [
            {
                **vars(poem),
                "source": source,
                "import_key": import_key(poem),
                "language": poem.about.language or guess_language(poem.text),
                "packed": packed(poem),
                "include": True,
                "existing": find_imported(poem),
            }
            for source, poem in intake.poems
        ]
        return self._show(intake=intake, batch=BatchForm(), guesses=PoemGuesses(initial=guesses))

    def _make(self) -> HttpResponse:
        request = self.request
        batch, guesses = BatchForm(request.POST), PoemGuesses(request.POST)
        publish = "publish" in request.POST
        if publish and not self.may_publish:
            raise PermissionDenied
        if not (batch.is_valid() and guesses.is_valid()):
            messages.error(request, "Nothing was imported. Correct what is marked below.")
            return self._show(batch=batch, guesses=guesses)
        try:
            made, found = self._import(guesses, publish, **batch.cleaned_data)
        except PermissionDenied as error:
            messages.error(request, f"Nothing was imported. {error}")
            return self._show(batch=batch, guesses=guesses)
        how = "and published" if publish else "as drafts"
        already = f" {found} already had a page." if found else ""
        messages.success(request, f"{made} poem{pluralize(made)} imported {how}.{already}")
        return redirect("wagtailadmin_explore", self.index.pk)

    @transaction.atomic
    def _import(self, guesses: Any, publish: bool, remix: bool, collection: str) -> tuple[int, int]:
        """How many pages were made, and how many were there already."""
        pages, new = [], []
        for form in guesses:
            if form.poem:
                key = form.cleaned_data["import_key"]
                is_new = find_imported(form.poem, key) is None
                fields = {"language": form.cleaned_data["language"], "remix_enabled": remix}
                pages.append(import_poem(form.poem, publish, self.request.user, key, **fields))
                if is_new:
                    new.append(pages[-1])
        if len(new) > 1:
            treat_as_bulk(new)
        if collection and pages:
            collect(collection, pages, publish, self.request.user)
        return len(new), len(pages) - len(new)
