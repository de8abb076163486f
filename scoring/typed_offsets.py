"""Where a poem's plain text lies in its body as typed, which has marks too."""

import unicodedata
from collections.abc import Sequence

import regex

from scoring.markup import parse

_CLUSTER = regex.compile(r"\X")
_LINE_END = regex.compile("[ \t*\0\ufeff]*[\n\r\x0b\x0c\x85\u2028\u2029]")
_LINE = regex.compile("[^\n\r\x0b\x0c\x85\u2028\u2029]+")


def sources(typed: str) -> list[int]:
    """For each character of the plain text, where in `typed` it comes from."""
    composed, places = _composed(typed)
    # With headings blanked, the body differs from the plain text only by extra spaces and markup.
    body = _LINE.sub(_blanked_if_heading, composed)
    found, at = [], 0
    for character in parse(typed).text:
        if character == "\n":
            line_end = _LINE_END.match(body, at)
            match = line_end.end() - 1 if line_end else -1
        else:
            match = body.find(character, at)
        found.append(places[match if match >= 0 else min(at, len(body) - 1)])
        at = max(at, match + 1)
    return found


def _composed(typed: str) -> tuple[str, Sequence[int]]:
    """`typed` in NFC, and where each character was before."""
    if unicodedata.is_normalized("NFC", typed):
        return typed, range(len(typed))
    clusters = [(unicodedata.normalize("NFC", each[0]), each) for each in _CLUSTER.finditer(typed)]
    places = [
        min(found.start() + place, found.end() - 1)
        for cluster, found in clusters
        for place in range(len(cluster))
    ]
    return "".join(cluster for cluster, _ in clusters), places


def _blanked_if_heading(line: regex.Match[str]) -> str:
    text = line.group()
    return "\0" * len(text) if "#" in text and parse(text).headings else text
