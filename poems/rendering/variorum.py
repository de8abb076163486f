"""A variorum as HTML: a witness's line with its differences marked, and the texts side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from poems.variorum.collation import Collation, Row, collate
from poems.variorum.edition import ACCIDENTALS, Edition
from poems.variorum.lines import PublishedLine, published_lines
from poems.variorum.transcription import (
    ADDED,
    DELETED,
    GAP,
    GAP_SIGN,
    UNCLEAR,
    UNDERLINED,
    Alternatives,
    Letter,
    Marked,
    Nodes,
    reading,
)
from poems.variorum.word_alignment import SUBSTANTIVE, Difference, is_same_bracket, kind_of

_MARKS = {
    DELETED: '<del><span class="unseen">deleted: </span>{}</del>',
    ADDED: '<ins><span class="unseen">added: </span>{}</ins>',
    UNCLEAR: '<span class="unclear"><span class="unseen">unclear: </span>{}</span>',
    UNDERLINED: "<u>{}</u>",
}


@dataclass(frozen=True)
class Cell:
    html: SafeString | str = ""
    remark: str = ""
    state: str = ""


@dataclass(frozen=True)
class ParallelRow:
    number: int | None
    """None for a line that only witnesses have here."""
    cells: list[tuple[str, Cell]]
    """Pairs of a siglum and its cell. The published text comes first, with an empty siglum."""
    opens_stanza: bool = False


def nodes_html(nodes: Nodes) -> SafeString:
    parts = []
    for italic, group in groupby(nodes, key=lambda n: n.italic if isinstance(n, Letter) else None):
        run = tuple(group)
        if italic is not None:
            parts.append(("<em>{}</em>" if italic else "{}").format(escape(reading(run))))
        parts += [_node_html(node) for node in run if not isinstance(node, Letter)]
    return mark_safe("".join(parts))


def _node_html(node: Marked | Alternatives) -> str:
    if isinstance(node, Alternatives):
        options = '<span class="sign"> / </span>'.join(map(nodes_html, node.options))
        return f'<span class="sign">[</span>{options}<span class="sign">]</span>'
    if node.kind == GAP:
        sign = f"[… {reading(node.nodes)}]" if node.nodes else GAP_SIGN
        return format_html('<span class="lost"><span class="unseen">gap: </span>{}</span>', sign)
    return _MARKS[node.kind].format(nodes_html(node.nodes))


def side_by_side(edition: Edition) -> list[ParallelRow]:
    collations = [collate(edition.body, each) for each in edition.about.witnesses]
    rows = list(_inserted(collations, 0))
    for line in published_lines(edition.body):
        cells = [(each.witness.siglum, _cell(edition, line, each)) for each in collations]
        rows.append(
            ParallelRow(
                line.number, [("", Cell(nodes_html(line.nodes))), *cells], bool(line.blanks)
            )
        )
        rows += _inserted(collations, line.number)
    return rows


def _cell(edition: Edition, line: PublishedLine, collation: Collation) -> Cell:
    row = collation.by_line.get(line.number)
    if row is None:
        if line.number in collation.extent:
            return Cell(remark="omitted", state="omitted")
        return Cell(remark="not extant", state="absent")
    html = _marked(line.nodes, row.differences, edition.has(ACCIDENTALS))
    if row.after is not None:
        return Cell(html, f"moved: its line {row.number}", "moved")
    return Cell(html, f"its line {row.number}" if row.number != line.number else "", "renumbered")


def _inserted(collations: list[Collation], after: int) -> Iterator[ParallelRow]:
    columns = {"": [], **{each.witness.siglum: each.inserted.get(after, []) for each in collations}}
    for at in range(max(map(len, columns.values()))):
        cells = [
            _inserted_cell(rows[at]) if at < len(rows) else Cell() for rows in columns.values()
        ]
        yield ParallelRow(None, list(zip(columns, cells, strict=True)))


def _inserted_cell(row: Row) -> Cell:
    if row.line.is_heading:
        return Cell(nodes_html(row.line.nodes), "heading")
    if row.published:
        return Cell(remark=f"line {row.published} stands here", state="moved")
    html = format_html('<mark class="substantive">{}</mark>', nodes_html(row.line.nodes))
    return Cell(html, f"added: its line {row.number}", "added")


def _marked(published: Nodes, differences: Sequence[Difference], accidentals: bool) -> SafeString:
    parts, at = [], 0
    for start, end, nodes in differences:
        parts.append(nodes_html(published[at:start]))
        lemma, html, at = reading(published[start:end]).strip(), nodes_html(nodes), end
        is_substantive = kind_of(published[start:end], nodes) == SUBSTANTIVE
        if (is_substantive or accidentals) and not is_same_bracket(published[start:end], nodes):
            if lemma and not html.strip():
                html = format_html(
                    '{}<span class="caret" role="img" aria-label="without {}"></span>', html, lemma
                )
            kind = "substantive" if is_substantive else "accidental"
            html = format_html('<mark class="{}">{}</mark>', kind, html)
        parts.append(html)
    return mark_safe("".join([*parts, nodes_html(published[at:])]))
