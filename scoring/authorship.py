"""Who wrote each stretch of a text: a person, a model, or nobody knows."""

from difflib import SequenceMatcher
from itertools import accumulate, groupby
from typing import NotRequired, TypedDict

import regex

PERSON, MODEL, UNKNOWN = "person", "model", "unknown"

_PIECE = regex.compile(r"\w+|\s+|.")


class Span(TypedDict):
    start: int
    end: int
    by: str
    model: NotRequired[str]
    """Its name, where a model wrote the span and the name is known."""


class Authorship(TypedDict, total=False):
    """Spans that cover `text`, in order. Empty where nothing was recorded."""

    text: str
    spans: list[Span]


def carried_over(recorded: Authorship, text: str) -> list[Span]:
    """The spans of `text`, an edited form of the recorded one. What is new is a person's.

    A line that was only moved keeps its authors.
    """
    if not recorded or recorded["text"] == text:
        return recorded.get("spans", [])
    before = recorded["text"]
    old = [(UNKNOWN, "")] * len(before)
    for span in recorded["spans"]:
        hand = span["by"], span.get("model", "")
        old[span["start"] : span["end"]] = [hand] * (span["end"] - span["start"])
    new = [(PERSON, "")] * len(text)
    for source, target, length in _kept(before, text):
        new[target : target + length] = old[source : source + length]
    spans: list[Span] = []
    for (by, model), run in groupby(new):
        start = spans[-1]["end"] if spans else 0
        spans.append({"start": start, "end": start + len(list(run)), "by": by})
        if model:
            spans[-1]["model"] = model
    return spans


def _kept(before: str, after: str) -> list[tuple[int, int, int]]:
    """Where each unchanged stretch starts in either text, and its length."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    old_at, new_at = ([0, *accumulate(map(len, lines))] for lines in (old, new))
    starts = {line.rstrip("\n"): at for line, at in zip(old, old_at, strict=False)}
    kept = []
    for tag, i, i_end, j, j_end in SequenceMatcher(None, old, new).get_opcodes():
        if tag == "equal":
            kept.append((old_at[i], new_at[j], old_at[i_end] - old_at[i]))
            continue
        left, right = (_PIECE.findall("".join(each)) for each in (old[i:i_end], new[j:j_end]))
        left_at, right_at = ([0, *accumulate(map(len, each))] for each in (left, right))
        kept += [
            (old_at[i] + left_at[a], new_at[j] + right_at[b], left_at[a + size] - left_at[a])
            for a, b, size in SequenceMatcher(None, left, right).get_matching_blocks()
        ]
        kept += [
            (starts[line], new_at[number], len(line))
            for number in range(j, j_end)
            if (line := new[number].rstrip("\n")) in starts
        ]
    return kept
