"""From tokens' surprisals to words'.

A token like " cat" also begins "cattle". So a word's probability is that of its tokens and of a
boundary coming next. The boundary's surprisal is then subtracted from whatever follows the word
(Pimentel and Meister 2024; Oh and Schuler 2024).
"""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import regex

from scoring.language.words import find_words
from scoring.stall_map.figures import BREAK, PUNCTUATION, WORD

# A token that holds part of a character decodes as U+FFFD, and that character may be a letter.
_GOES_ON = regex.compile(
    r"\Z|(?!--)[\p{L}\p{N}\p{M}'’\-\u2010\u2011\u05be\u00ad\u200c\u200d\u2060\ufffd]"
)
_BETWEEN = regex.compile(r"\S+|\s+")
# Each of these is a word by itself, whatever follows it.
_IDEOGRAPH = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")


class Segment(NamedTuple):
    start: int
    end: int
    kind: str


TokenParts = list[list[tuple[int, float]]]
"""For each segment, the index of each of its tokens and the fraction of that token it gets."""


def is_boundary(token: str) -> bool:
    """Whether a word that is followed by this token has ended."""
    return not _GOES_ON.match(token)


def find_segments(text: str) -> list[Segment]:
    """Split into words, punctuation and line breaks. A break includes the next line's indent."""
    segments, at = [], 0
    for start, end in [*((word.start, word.end) for word in find_words(text)), (len(text),) * 2]:
        segments += [
            Segment(*found.span(), BREAK if found[0].isspace() else PUNCTUATION)
            for found in _BETWEEN.finditer(text, at, start)
            if "\n" in found[0] or not found[0].isspace()
        ]
        if start < end:
            segments.append(Segment(start, end, WORD))
        at = end
    return segments


def share_out(segments: Sequence[Segment], offsets: Sequence[tuple[int, int]]) -> TokenParts:
    """Divide each token evenly among the words that it overlaps.

    If it overlaps no word, it goes to the other segments that it overlaps, or else to the next one.
    """
    token_parts: TokenParts = [[] for _ in segments]
    for index, (start, end) in enumerate(offsets if segments else ()):
        first = last = min(
            bisect_right(segments, start, key=lambda segment: segment.end), len(segments) - 1
        )
        while last + 1 < len(segments) and segments[last + 1].start < end:
            last += 1
        touched = range(first, last + 1)
        owners = [at for at in touched if segments[at].kind == WORD] or touched
        for at in owners:
            token_parts[at].append((index, 1 / len(owners)))
    return token_parts


def segment_surprisals(
    text: str,
    segments: Sequence[Segment],
    token_parts: TokenParts,
    surprisals: Sequence[float],
    boundaries: Sequence[bool],
    endings: Sequence[float],
    follows_word: bool = False,
) -> list[float]:
    """Return each segment's surprisal.

    `boundaries[i]` says whether token `i` is a word boundary. `endings[i]` is the surprisal of any
    boundary in that token's place, and has one more entry for the place after the last token.
    """
    figures = []
    paid_for = {0} if follows_word else set()
    for segment, owned in zip(segments, token_parts, strict=True):
        figure = sum(
            part * (surprisals[at] - (endings[at] if at in paid_for and boundaries[at] else 0))
            for at, part in owned
        )
        if owned and pays_for_its_end(text, segment):
            paid_for.add(following := owned[-1][0] + 1)
            figure += owned[-1][1] * endings[following]
        figures.append(max(figure, 0.0))
    return figures


def pays_for_its_end(text: str, segment: Segment) -> bool:
    return segment.kind == WORD and not _IDEOGRAPH.match(text, segment.start)
