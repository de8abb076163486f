"""Reports: where every poem's scoring stands, and what readers chose."""

import codecs
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from django.core.exceptions import PermissionDenied
from django.db.models import Count
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from wagtail.admin.ui.tables import Column, TitleColumn
from wagtail.admin.views.reports import ReportView
from wagtail.permissions import page_permission_policy

from poems.admin.state import scoring_state
from poems.formats.spreadsheet import as_text
from poems.models import ModelProposal, PoemPage, ReaderSelection
from poems.typesetting import verse_line
from poems.wording import origin_of
from scoring.arithmetic import weights_as_published
from scoring.composed import unscored_document
from scoring.document import Document, all_menus
from scoring.markup import parse


def editable_poems(user: Any) -> Any:
    allowed = page_permission_policy.instances_user_has_permission_for(user, "change")
    return PoemPage.objects.filter(pk__in=allowed.values("pk"))


def may_see_reports(user: Any) -> bool:
    return bool(page_permission_policy.user_has_any_permission(user, ["add", "change"]))


class PoemReport(ReportView):
    """A report whose rows are worked out from the listed objects, for the screen and the export."""

    headings: ClassVar[dict[str, str]]
    results_template_name = "wagtailadmin/generic/listing_results.html"
    header_icon = "list-ul"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not may_see_reports(request.user):
            raise PermissionDenied
        self.list_export, self.export_headings = list(self.headings), self.headings
        self.columns = [
            TitleColumn(
                "title",
                label="Poem",
                get_url=lambda row: reverse("poems_admin:menus", args=[row.page_id]),
            ),
            *(
                Column(name, label=label)
                for name, label in self.headings.items()
                if name != "title"
            ),
        ]
        response: HttpResponseBase = super().dispatch(request, *args, **kwargs)
        return response

    def rows_of(self, listed: Any) -> list[Any]:
        raise NotImplementedError

    def get_table(self, object_list: Any) -> Any:
        return super().get_table([] if self.is_export else self.rows_of(object_list))

    def decorate_paginated_queryset(self, object_list: Any) -> Any:
        return self.rows_of(object_list) if self.is_export else object_list

    def preprocess_field_value(self, field: str, value: Any, export_format: str) -> Any:
        """Wagtail keeps a formula as text in XLSX, but not in CSV."""
        value = as_text(value) if export_format == self.FORMAT_CSV else value
        return super().preprocess_field_value(field, value, export_format)

    def stream_csv(self, queryset: Any) -> Iterator[bytes]:
        yield codecs.BOM_UTF8  # Without it, Excel reads the file as Windows-1252.
        yield from super().stream_csv(queryset)


@dataclass(frozen=True)
class ScoringRow:
    page_id: int
    title: str
    poet: str
    status: str
    state: str
    detail: str
    consent: str


class ScoringReport(PoemReport):
    page_title = "Scoring"
    export_filename = "scoring"
    index_url_name = "poems_admin:scoring_report"
    index_results_url_name = "poems_admin:scoring_report_results"
    headings: ClassVar = {
        "title": "Poem",
        "poet": "Poet",
        "status": "Status",
        "state": "Scoring",
        "detail": "Detail",
        "consent": "Consent",
    }

    def get_queryset(self) -> Any:
        poems = editable_poems(self.request.user).filter(alias_of=None)
        return poems.select_related("latest_revision").order_by("draft_title", "id")

    def rows_of(self, listed: Any) -> list[ScoringRow]:
        rows = []
        for page in listed:
            draft = page.get_latest_revision_as_object()
            state = scoring_state(draft)
            detail = f"{state.detail} {state.warning}".strip()
            rows.append(
                ScoringRow(
                    page.pk,
                    draft.title,
                    draft.attribution,
                    str(page.status_string),
                    state.label,
                    detail,
                    draft.get_consent_display(),
                )
            )
        return rows


@dataclass(frozen=True)
class ChoiceRow:
    page_id: int
    title: str
    table: str
    line: int
    published: str
    option: str
    origin: str
    readers: int
    readers_share: float
    model_share: float | None


class ChoicesReport(PoemReport):
    """One row for each option of each table that a reader has saved a remix of."""

    page_title = "Readers’ choices"
    export_filename = "readers-choices"
    index_url_name = "poems_admin:choices_report"
    index_results_url_name = "poems_admin:choices_report_results"
    paginate_by = 10
    no_results_message = "No reader has saved a remix yet."
    headings: ClassVar = {
        "title": "Poem",
        "table": "Table",
        "line": "Line",
        "published": "Published word",
        "option": "Option",
        "origin": "Origin",
        "readers": "Readers: saved remixes",
        "readers_share": "Readers: % of saved remixes",
        "model_share": "Model: % share, other words as published",
    }

    def get_queryset(self) -> Any:
        selections = ReaderSelection.objects.filter(page__in=editable_poems(self.request.user))
        tables = selections.values("page_id", "page__title", "proposal_id").annotate(
            saves=Count("id")
        )
        return tables.order_by("page__title", "page_id", "-proposal_id")

    def rows_of(self, listed: Any) -> list[ChoiceRow]:
        rows: list[ChoiceRow] = []
        for each in listed:
            page = each["page_id"], each["page__title"]
            saved = ReaderSelection.objects.filter(page_id=page[0], proposal_id=each["proposal_id"])
            if proposal := ModelProposal.objects.filter(pk=each["proposal_id"]).first():
                rows += _choice_rows(
                    *page,
                    proposal.fingerprint,
                    proposal.document,
                    list(saved.values_list("choices", flat=True)),
                )
                continue
            by_text = defaultdict(list)
            for text, choices in saved.values_list("snapshot__published_text", "choices"):
                by_text[parse(text).text].append(choices)
            for text, all_choices in by_text.items():
                rows += _choice_rows(*page, "none", unscored_document(text), all_choices)
        return rows


def _choice_rows(
    page_id: int, title: str, table: str, document: Document, saved: list[list[int]]
) -> Iterator[ChoiceRow]:
    weights = weights_as_published(document)
    text = document["text"]
    for index, menu in enumerate(all_menus(document)):
        counts, start = Counter(choices[index] for choices in saved), menu["start"]
        for at, option in enumerate(menu["options"]):
            yield ChoiceRow(
                page_id,
                title,
                table,
                verse_line(text, start),
                text[start : menu["end"]],
                option["text"],
                origin_of(option),
                counts[at],
                round(100 * counts[at] / len(saved), 1),
                round(100 * weights[start][at].share, 1) if start in weights else None,
            )
