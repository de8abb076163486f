"""An edition's own line numbers, and the order of the lines that they imply."""

import regex

from poems.formats.tei.building import Element
from poems.formats.tei.responsibility import is_conjecture
from poems.formats.tei.source import Source
from poems.formats.tei.walking import FoundLine
from poems.variorum.numbering import format_labels, lettered, parse_labels
from scoring.errors import TextError


def line_numbers(source: Source, lines: list[Element]) -> str:
    """Many editions number only some lines. Numbers that repeat are not kept."""
    given = [each.get("n", "").strip() if each.tag == "l" else "" for each in lines]
    first = next(((at, int(n)) for at, n in enumerate(given) if _is_number(n)), (0, 1))
    labels, taken, last = [], set(given), max(0, first[1] - first[0] - 1)
    spare = lettered(str(last))
    for label in given:
        if not label:
            is_free = str(last + 1) not in taken
            label = str(last + 1) if is_free else next(each for each in spare if each not in taken)
        if _is_number(label):
            last, spare = int(label), lettered(label)
        labels.append(label)
        taken.add(label)
    try:
        parse_labels(typed := format_labels(labels), len(labels))
    except TextError:
        return ""
    for each in lines:
        source.ledger.keep_attributes(each, *(["n"] if each.tag == "l" else []))
    return typed


def as_transmitted(source: Source, lines: list[FoundLine]) -> list[FoundLine]:
    """Put back the lines that an editor has moved. By convention they keep their old numbers."""
    ordered = list(lines)
    for line in lines:
        lemmas, n = line.element.iterancestors("lem"), line.element.get("n", "")
        if not source.is_ours and _is_number(n) and any(is_conjecture(source, e) for e in lemmas):
            source.allowance.spend(len(lines) // 100)
            numbers = [each.element.get("n") for each in ordered]
            if numbers.count(n) == numbers.count(str(int(n) - 1)) == 1:
                at, before = numbers.index(n), numbers.index(str(int(n) - 1))
                if any(_is_number(each or "") for each in numbers[before + 1 : at]) or at < before:
                    ordered.insert(before + (at > before), ordered.pop(at))
    return ordered


def _is_number(label: str) -> bool:
    return bool(regex.fullmatch("[0-9]{1,5}", label))
