"""What readers chose, beside what the model expected."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from django.db.models import Case, Count, TextField, Value, When

from poems.admin.access import editable_poems
from poems.admin.report_base import PoemReport
from poems.models import ModelProposal, ReaderSelection
from poems.rendering.verse import verse_line
from poems.rendering.wording import origin_of
from scoring.arithmetic import weights_as_published
from scoring.composed import unscored_document
from scoring.document import Document, all_menus
from scoring.markup import parse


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
        tables = {(each["page_id"], each["proposal_id"]): each["page__title"] for each in listed}
        proposals = ModelProposal.objects.in_bulk([pk for _, pk in tables if pk])
        selections = ReaderSelection.objects.filter(page__in={page for page, _ in tables})
        saved: dict[Any, dict[str, list[list[int]]]] = defaultdict(lambda: defaultdict(list))
        # The poet's brackets alone have no table, and go by their text.
        text = Case(
            When(proposal=None, then="snapshot__published_text"),
            default=Value(""),
            output_field=TextField(),
        )
        for page, proposal, source, choices in selections.values_list(
            "page", "proposal", text, "choices"
        ):
            saved[page, proposal][source].append(choices)
        rows: list[ChoiceRow] = []
        for (page, pk), title in tables.items():
            for source, all_choices in saved[page, pk].items():
                table = proposals[pk].fingerprint if pk else "none"
                document = proposals[pk].document if pk else unscored_document(parse(source).text)
                rows += _choice_rows(page, title, table, document, all_choices)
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
