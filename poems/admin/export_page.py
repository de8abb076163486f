"""Exporting the latest draft of a poem or a collection."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from wagtail.models import Page

from poems.admin.access import editable_poems
from poems.admin.base import AdminPage
from poems.formats.exports import EXPORTS, TEI
from poems.models import CollectionPage, PoemPage
from poems.rendering.exports import corpus_response, export_response
from poems.serving.editions import draft_edition
from poems.variorum.edition import LAYERS, READER


class ExportView(AdminPage):
    template_name = "poems/admin/export.html"
    page_title = "Export"
    header_icon = "download"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        pages = Page.objects.type(PoemPage, CollectionPage).filter(alias_of=None)
        page = get_object_or_404(pages, pk=kwargs["page_id"]).specific
        if not page.permissions_for_user(request.user).can_edit():
            raise PermissionDenied
        self.draft = draft = page.get_latest_revision_as_object()
        is_poem = isinstance(draft, PoemPage)
        if "format" not in request.GET:
            layers = {name: label for name, label in LAYERS.items() if name != READER}
            formats = {name: each for name, each in EXPORTS.items() if is_poem or name == TEI}
            return super().get(request, layers=layers, formats=formats, is_poem=is_poem)
        if is_poem:
            return export_response(request, draft_edition(draft), draft.slug)
        ids = list(dict.fromkeys(entry.poem_id for entry in draft.entries.all()))
        poems = editable_poems(request.user).in_bulk(ids)
        editions = [
            draft_edition(poems[pk].get_latest_revision_as_object()) for pk in ids if pk in poems
        ]
        return corpus_response(request, draft.title, editions, draft.slug)
