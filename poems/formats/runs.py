"""From runs of roman and italic text to lines with a poem's marks."""

from collections.abc import Iterable
from itertools import groupby

import regex

from poems.formats.imported import check_marks

StyledText = tuple[str, bool]
"""Text, in which a line feed is a line break, and whether it is italic."""

_WORD = regex.compile(r"[[\p{L}\p{N}\p{M}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]+", regex.V1)
_TOUCHING = regex.compile(r"[^\s\p{L}\p{N}\p{M}]+")
_WOULD_BE_A_MARK = regex.compile(r"(?<=\S)\*|\*(?=\S)|^#(?=#{0,5} )")
_PADDED = regex.compile(r"(\s*)(.*[^\s\\]|)([\s\\]*)")


def marked_lines(runs: Iterable[StyledText]) -> list[str]:
    lines: list[list[StyledText]] = [[]]
    for text, italic in runs:
        first, *rest = text.split("\n")
        lines[-1].append((first, italic))
        lines += [[(part, italic)] for part in rest]
    return [_marked(line) for line in lines]


def _marked(runs: list[StyledText]) -> str:
    text = "".join(part for part, _ in runs)
    check_marks(text)
    if not any(slanted and part for part, slanted in runs):
        return _escaped(text)
    italic = [slanted for part, slanted in runs for _ in part]
    # An asterisk works only at a word's edge, so a partly italic word becomes wholly italic.
    for word in _WORD.finditer(text):
        start, end = word.span()
        italic[start:end] = [any(italic[start:end])] * (end - start)
    # For the same reason, punctuation that touches an upright word is upright.
    for mark in _TOUCHING.finditer(text):
        start, end = mark.span()
        if any(
            _WORD.fullmatch(text, at, at + 1) and not italic[at]
            for at in (start - 1, end)
            if at >= 0
        ):
            italic[start:end] = [False] * (end - start)
    for space in regex.finditer(r"(?<=\S)\s+(?=\S)", text):
        start, end = space.span()
        italic[start:end] = [italic[start - 1] and italic[end]] * (end - start)
    pieces = []
    for slanted, letters in groupby(zip(text, italic, strict=True), key=lambda pair: pair[1]):
        piece = "".join(letter for letter, _ in letters).replace("*", "\\*")
        if slanted and any(map(str.isalnum, piece)):
            piece = _PADDED.sub(r"\1*\2*\3", piece, count=1)
        pieces.append(piece)
    return regex.sub(r"^#(?=#{0,5} )", r"\\#", "".join(pieces))


def _escaped(text: str) -> str:
    return _WOULD_BE_A_MARK.sub(r"\\\g<0>", text) if "*" in text or "#" in text else text
