"""Convert authorship between a body as typed, with its markup, and the poem's plain text."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import groupby

import regex

from poems.loom.runs import READER, Run, Runs, joined
from scoring.authorship import MODEL, PERSON, UNKNOWN, Authorship, Span, spans_of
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


def authorship_of(typed: str, runs: Sequence[Run]) -> Authorship:
    """Convert runs to a page's spans. A model's word stays the model's if a reader chose it."""
    hands = [hand for run in runs for hand in [_published_hand(run)] * run.length]
    spans = spans_of(hands[source] for source in sources(typed))
    return {"text": parse(typed).text, "spans": spans}


def _published_hand(run: Run) -> tuple[str, str]:
    if run.by == MODEL or (run.by == READER and run.model):
        return MODEL, run.model
    return (UNKNOWN if run.by == UNKNOWN else PERSON), ""


def runs_of(typed: str, spans: Iterable[Span], person: str) -> Runs:
    """Convert a page's spans to runs. People's words and all markup are credited to `person`."""
    hands = [(person, "")] * len(typed)
    found = sources(typed)
    for span in spans:
        if span["by"] != PERSON:
            for source in found[span["start"] : span["end"]]:
                hands[source] = span["by"], span.get("model", "")
    return joined(Run(len(list(same)), *hand) for hand, same in groupby(hands))
