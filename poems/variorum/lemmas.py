"""From a line's differences to lemmas and readings that can be printed and read back exactly."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from poems.variorum.lines import PublishedLine
from poems.variorum.transcription import SAME_WORD, Nodes, is_space, margins
from poems.variorum.word_alignment import Difference, apply, is_same_bracket


class Lemma(NamedTuple):
    """Whole published words, from `start` to `end`, and what stands in their place."""

    start: int
    end: int
    nodes: Nodes
    """Empty if they are omitted, and one space with them."""
    shortened: Nodes
    """The same, with `SAME_WORD` for the lemma's one word if that is unchanged."""


class _Stretch(NamedTuple):
    start: int
    end: int
    differences: list[Difference]


def lemmas_of(line: PublishedLine, differences: Sequence[Difference]) -> list[Lemma]:
    """No two lemmas overlap. White space at either end of the line is left to the caller."""
    first, last = line.margins
    stretches = [
        _Stretch(each.start, each.end, [each])
        for each in differences
        if (first < each.end and each.start < last) or not all(map(is_space, each.nodes))
    ]
    while (wider := _merged(line, [_widened(line, each) for each in stretches])) != stretches:
        stretches = wider
    return [
        _lemma(line, each)
        for each in stretches
        if not all(is_same_bracket(line.nodes[a:b], nodes) for a, b, nodes in each.differences)
    ]


def _widened(line: PublishedLine, stretch: _Stretch) -> _Stretch:
    """Take one step towards a lemma of whole words, whose edges are spaced as the reading's are."""
    (start, end, differences), words, (first, last) = stretch, line.words, line.margins
    before = bisect_right(words, start, key=lambda word: word.end)
    after = bisect_left(words, end, key=lambda word: word.start)
    earlier = min(start, words[before - 1].start if before else first)
    later = max(end, words[after].end if after < len(words) else last)
    if before >= after:
        # A sign that opens the next word goes with it, and anything else with the word before.
        following = (*apply(line.nodes, *stretch)[-1:], *line.nodes[end:later])
        opens = after < len(words) and not any(map(is_space, following))
        if before and not (opens and any(map(is_space, line.nodes[earlier:start]))):
            return _Stretch(earlier, end, differences)
        return _Stretch(start if words else earlier, later, differences)
    whole = min(start, words[before].start), max(end, words[after - 1].end)
    if whole != (start, end):
        return _Stretch(*whole, differences)
    lemma, nodes = line.nodes[start:end], apply(line.nodes, *stretch)
    if all(map(is_space, nodes)):
        if not nodes and _is_plain_omission(line, start, end):
            return stretch
        is_open = later > end and (earlier == start or is_space(lemma[-1]) or not before)
        return _Stretch(start, later, differences) if is_open else stretch._replace(start=earlier)
    (head, tail), (own_head, own_tail) = _edges(lemma), _edges(nodes)
    return _Stretch(
        start if head == own_head else earlier, end if tail == own_tail else later, differences
    )


def _edges(nodes: Nodes) -> tuple[Nodes, Nodes]:
    first, last = margins(nodes)
    return nodes[:first], nodes[last:]


def _is_plain_omission(line: PublishedLine, start: int, end: int) -> bool:
    """Whether just one space goes with the words, or none because there is none next to them."""
    text, (first, last) = line.text[start:end], line.margins
    if text != text.strip():
        return text in (f" {text.strip()}", f"{text.strip()} ")
    return " " not in (
        line.text[max(first, start - 1) : start],
        line.text[end : min(last, end + 1)],
    )


def _merged(line: PublishedLine, stretches: list[_Stretch]) -> list[_Stretch]:
    merged: list[_Stretch] = []
    for start, end, differences in stretches:
        held = list(differences)
        while merged and _meets(line, merged[-1], start):
            last = merged.pop()
            last.differences.extend(held)
            start, end, held = min(start, last.start), max(end, last.end), last.differences
        merged.append(_Stretch(start, end, held))
    return merged


def _meets(line: PublishedLine, stretch: _Stretch, start: int) -> bool:
    """Stretches that only touch stay apart if both texts have a space there."""
    if stretch.end != start:
        return stretch.end > start
    last = stretch.differences[-1]
    own = last.nodes[-1:] if last.end == start else line.nodes[start - 1 : start]
    return not (own and is_space(own[0]) and line.text[start - 1 : start].isspace())


def _lemma(line: PublishedLine, stretch: _Stretch) -> Lemma:
    start, end, differences = stretch
    nodes = shortened = apply(line.nodes, *stretch)
    at = bisect_right(line.words, start, key=lambda word: word.end)
    words = [word for word in line.words[at : at + 2] if word.start < end]
    if len(words) == 1:
        same = Difference(words[0].start, words[0].end, (SAME_WORD,))
        if not any(each.start < same.end and same.start < each.end for each in differences):
            ordered = sorted([*differences, same], key=lambda each: each[:2])
            shortened = apply(line.nodes, start, end, ordered)
    first, last = margins(line.nodes[start:end])
    return Lemma(start + first, start + last, *(e[slice(*margins(e))] for e in (nodes, shortened)))
