"""The numbers that Word writes before the paragraphs of a list. The file stores only the rule."""

from collections import defaultdict
from string import ascii_lowercase

import regex

from poems.formats.word.styles import (
    Element,
    Properties,
    attributes_of,
    properties_of,
    whole_number,
)

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


class Numbering:
    def __init__(self, root: Element) -> None:
        self._lists: dict[str, dict[int, Properties]] = {}
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        patterns = {
            attributes_of(each).get("abstractNumId"): _levels(each)
            for each in root.iterfind("{*}abstractNum")
        }
        for each in root.iterfind("{*}num"):
            levels = patterns.get(properties_of(each).get("abstractNumId/val"), {})
            levels = levels | _levels(each)
            for override in each.iterfind("{*}lvlOverride"):
                level = whole_number(attributes_of(override), "ilvl")
                if start := properties_of(override).get("startOverride/val"):
                    levels[level] = levels.get(level, {}) | {"start/val": start}
            self._lists[attributes_of(each).get("numId", "")] = levels

    def next_label(self, paragraph: Properties) -> str:
        """Count a paragraph, and return what stands before it."""
        key, level = paragraph.get("numId/val", ""), whole_number(paragraph, "ilvl/val")
        levels = self._lists.get(key, {})
        if level not in levels:
            return ""
        if levels[level].get("numFmt/val") == "bullet":
            return "• "
        counts = self._counts[key] = {at: n for at, n in self._counts[key].items() if at <= level}
        counts[level] = counts.get(level, whole_number(levels[level], "start/val", 1) - 1) + 1

        def number(place: regex.Match[str]) -> str:
            at = int(place[1]) - 1
            return _written(counts.get(at, 1), levels.get(at, {}).get("numFmt/val", ""))

        label = regex.sub("%([1-9])", number, levels[level].get("lvlText/val", "")[:50])
        return f"{label} " if label else ""


def _levels(holder: Element) -> dict[int, Properties]:
    return {
        whole_number(attributes_of(each), "ilvl"): properties_of(each)
        for each in holder.iter("{*}lvl")
    }


def _written(number: int, kind: str) -> str:
    written = f"{number:02}" if kind == "decimalZero" else str(number)
    if kind.endswith("Roman") and number < 4000:
        written = ""
        for letters, value in _ROMAN.items():
            times, number = divmod(number, value)
            written += letters * times
    elif kind.endswith("Letter") and 0 < number < 800:
        rounds, letter = divmod(number - 1, 26)
        written = ascii_lowercase[letter] * (rounds + 1)
    return "" if kind == "none" else written.upper() if kind.startswith("upper") else written
