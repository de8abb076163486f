"""One import: its preview, then its progress, and then what came of it."""

from collections import Counter
from functools import partial
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse

from poems.actions.importing import correct_import
from poems.actions.importing.correct_page import edited_parts
from poems.actions.importing.import_piece import find_imported
from poems.actions.importing.run_import import begin_import, continue_import
from poems.actions.importing.start_import import discard_import
from poems.admin.import_forms import BatchForm, PieceForm
from poems.admin.import_outline import Outline
from poems.admin.import_page import ImportingPage
from poems.formats.corrections import FIELDS, field_to_verse, lines_to_field, revised
from poems.formats.imported import FormatError, ImportedPoem
from poems.formats.sites.posts import as_category, as_kind
from poems.models import Import, ImportPiece, PoemIndexPage
from poems.models.consent import models_are_on


def _number(written: str | None) -> int | None:
    return int(written) if written and written.isdecimal() and len(written) < 18 else None


class ImportPreview(ImportingPage):
    """Every button of the preview first saves what was typed. Its `do` says what else it does."""

    batch: Import

    def get_breadcrumbs_items(self) -> list[dict[str, str]]:
        upload = {"url": reverse("poems_admin:import"), "label": self.page_title}
        return [*self.breadcrumbs_items, upload, {"url": "", "label": self.batch.name}]

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        self.batch = get_object_or_404(self.own_imports(), pk=kwargs["pk"])
        if self.batch.state == Import.State.PREVIEW:
            return self._preview(_number(request.GET.get("piece")))
        self.template_name = "poems/admin/import/progress.html"
        pieces = list(self.batch.pieces.filter(is_included=True).defer("baseline"))
        return self.show(
            batch=self.batch,
            pieces=pieces,
            noted=[each for each in pieces if each.notes],
            outcomes=Counter(each.outcome for each in pieces).most_common(),
            outline=Outline(self.batch),
            **self._progress(),
        )

    def post(self, request: HttpRequest, pk: int) -> HttpResponse:
        self.batch = get_object_or_404(self.own_imports(), pk=pk)
        verb, _, target = request.POST.get("do", "save").partition(" ")
        if verb == "discard":
            discard_import(self.batch)
            return redirect("poems_admin:import")
        if verb == "continue":
            continue_import(self.batch)
            return JsonResponse(self._progress())
        with transaction.atomic():
            self.batch = get_object_or_404(self.own_imports().select_for_update(), pk=pk)
            if self.batch.state != Import.State.PREVIEW:
                return redirect(self.batch)
            return self._correct(verb, target)

    def _progress(self) -> dict[str, Any]:
        total = self.batch.pieces.filter(is_included=True).count()
        is_over = self.batch.state != Import.State.RUNNING
        return {"done": total - self.batch.waiting().count(), "total": total, "is_over": is_over}

    def _correct(self, verb: str, target: str) -> HttpResponse:
        data = self.request.POST
        piece = self.batch.pieces.filter(pk=_number(data.get("piece")) or 0).first()
        if piece is None:
            return self._preview(None, error="That poem has been joined to another meanwhile.")
        form = PieceForm(data, piece.poem, piece.wants_own_page)
        if verb != "undo":
            if not form.is_valid():
                return self._preview(piece.pk, form=form)
            if form.has_changed():
                piece.poem, piece.wants_own_page = form.poem, form.cleaned_data["wants_own_page"]
                piece.save()
                correct_import.forget_last_change(self.batch)
        if verb == "import":
            return self._begin(piece, publish=target == "publish")
        try:
            shown, said = self._do(verb, target, piece)
        except FormatError as error:
            return self._preview(piece.pk, error=str(error))
        return self._preview(shown, said=said)

    def _do(self, verb: str, target: str, piece: ImportPiece) -> tuple[int | None, str]:
        """Return the piece to show next, and what to tell the editor."""
        batch, data = self.batch, self.request.POST
        first, last = (_number(data.get(name)) or 0 for name in ("first_line", "last_line"))
        change = partial(correct_import.change, batch)
        match verb:
            case "show":
                return _number(target), ""
            case "undo":
                return correct_import.undo(batch) or piece.pk, "Undone."
            case "split":
                return correct_import.split(piece, first).pk, f"Split from “{piece}”."
            case "join":
                stays = f" The page of “{piece}” stays on the site." if piece.page_id else ""
                whole = correct_import.join(piece)
                if whole.poem.is_draft:
                    stays += " Part of it was not public, so all of it stays a draft."
                return whole.pk, f"“{piece}” now ends this poem.{stays}"
            case "leave-out" | "take-back":
                correct_import.include(batch, [piece], verb == "take-back")
                return piece.pk, f"“{piece}” is {'left out' if verb == 'leave-out' else 'back in'}."
            case "to-field" if target in FIELDS:
                change("move", [piece], lambda each: lines_to_field(each, first, last, target))
                return piece.pk, f"Moved to the {target}."
            case "to-verse" if target in FIELDS:
                change("move", [piece], lambda each: field_to_verse(each, target))
                top = piece.poem.text.partition("\n")[0]
                return piece.pk, f"The {target} now starts the verse, as “{top}”."
            case "name-all":
                poet = piece.poem.poet
                nameless = batch.pieces.filter(content__poet="")
                count = change("naming", nameless, lambda each: revised(each, poet=poet))
                return piece.pk, f"{count} more now ha{pluralize(count, 's,ve')} this name."
            case "kind":
                change("change", [piece], lambda each: as_kind(each, target == "poem"))
            case "poems-in" | "essays-in":
                sort = partial(as_category, category=target, is_poem=verb == "poems-in")
                count = change("sorting", batch.pieces.all(), sort)
                return piece.pk, f"{count} piece{pluralize(count)} changed between poem and essay."
        return piece.pk, ""

    def _begin(self, piece: ImportPiece, publish: bool) -> HttpResponse:
        if publish and not self._may_publish():
            raise PermissionDenied
        choices = BatchForm(self.request.POST, asks_about_remix=models_are_on(self.request))
        if not self.batch.waiting().exists():
            return self._preview(piece.pk, error="Nothing was imported, as all is left out.")
        if not choices.is_valid():
            return self._preview(piece.pk, choices=choices)
        chosen = choices.cleaned_data
        # While models are off, poems get the usual setting, and the site's choice rules them.
        begin_import(self.batch, publish, chosen.get("remix", True), chosen["collection"])
        return redirect(self.batch)

    def _may_publish(self) -> bool:
        index = PoemIndexPage.objects.get()
        return bool(index.permissions_for_user(self.request.user).can_publish_subpage())

    def _preview(self, piece_id: int | None, **context: Any) -> HttpResponse:
        self.template_name = "poems/admin/import/preview.html"
        outline = Outline(self.batch)
        place: dict[str, Any] = outline.around(piece_id)
        piece, poem = place["row"].piece, place["row"].poem
        form = context.setdefault("form", PieceForm(None, poem, piece.wants_own_page))
        typed = {"collection": self.batch.collection_title} | self.request.POST.dict()
        choices = BatchForm(initial=typed, asks_about_remix=models_are_on(self.request))
        context.setdefault("choices", choices)
        existing = find_imported([(piece.key, poem)])[0]
        return self.show(
            batch=self.batch,
            outline=outline,
            existing=existing,
            edited=existing and edited_parts(existing, ImportedPoem.from_json(piece.baseline)),
            before=correct_import.piece_before(piece),
            movable=[form[name] for name in FIELDS if name in form.fields],
            may_publish=self._may_publish(),
            **place | context,
        )
