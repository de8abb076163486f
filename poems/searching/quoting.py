"""The line that a result shows, with the query's words marked in it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from poems.searching.matching import Field, Query, Term
from poems.searching.words import Word, stem, with_compounds

LENGTH = 160
"""A longer line is cut down to about so many characters."""
LEAD = 50

Span = tuple[int, int]


class Quotation(NamedTuple):
    field: Field
    pieces: list[tuple[str, bool]]
    """Each stretch of it, and whether that is marked."""


def quote(query: Query, fields: Iterable[Field]) -> Quotation | None:
    """The first place that has the whole phrase, or else the first line with the most terms."""
    best, most = None, 0
    for field in fields:
        words = with_compounds(field.text)
        folded = [word.folded for word in words]
        if phrase := next(_places(query.phrase.words, folded, words), None):
            return _quotation(field, words, [phrase])
        breaks = [found.end() for found in regex.finditer("\n", field.text)]
        lines: dict[int, dict[Span, Term]] = defaultdict(dict)
        stems = list(map(stem, folded))
        for term in dict.fromkeys(query.terms):
            wanted = term.words if term.is_exact else (stem(term.words[0]),)
            for span in _places(wanted, folded if term.is_exact else stems, words):
                lines[bisect_right(breaks, span[0])][span] = term
        for _, found in sorted(lines.items()):
            if (count := len(set(found.values()))) > most:
                best, most = (field, words, sorted(found)), count
    return _quotation(*best) if best else None


def _places(wanted: tuple[str, ...], forms: list[str], words: list[Word]) -> Iterator[Span]:
    """`forms` has a form of each of `words`."""
    for at in [at for at, form in enumerate(forms) if form == wanted[0]]:
        if tuple(forms[at : at + len(wanted)]) == wanted:
            yield words[at].start, words[at + len(wanted) - 1].end


def _quotation(field: Field, words: list[Word], marks: list[Span]) -> Quotation:
    text, (first, first_end) = field.text, marks[0]
    line_start = text.rfind("\n", 0, first) + 1
    line_end = f"{text}\n".index("\n", max(end for _, end in marks))
    start, end = line_start, line_end
    if end - start > LENGTH:
        if first - start > LEAD:
            start = next(word.start for word in words if word.start >= first - LEAD)
        if end - start > LENGTH:
            end = max([first_end, *(word.end for word in words if word.end <= start + LENGTH)])
    pieces, at = [], start
    for mark_start, mark_end in marks:
        if at <= mark_start and mark_end <= end:
            pieces += [(text[at:mark_start], False), (text[mark_start:mark_end], True)]
            at = mark_end
    opening = "… " if start > line_start else ""
    closing = " …" if end < line_end else ""
    pieces[0] = (opening + pieces[0][0].lstrip(), False)
    pieces.append((text[at:end].rstrip() + closing, False))
    return Quotation(field, [(_run_on(piece), is_marked) for piece, is_marked in pieces if piece])


def _run_on(lines: str) -> str:
    return regex.sub(r"\s+", lambda gap: " / " if "\n" in gap[0] else " ", lines)
