"""The marks of a poem's body: `*italics*` and `# headings`. Neither is scored."""

from dataclasses import dataclass
from functools import lru_cache

import regex

from scoring.text import normalise

_HEADING = regex.compile(r"#{1,6} +(\S.*)")
_MARK = regex.compile(r"\\\*|(?<=^|\n)\\#|\*+|\n[^\S\n]*(?=\n)")
_LETTER = regex.compile(r"[\p{L}\p{N}\p{M}]")
# Scripts written without spaces, in which a word may start or end at any character.
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]")


@dataclass(frozen=True)
class Heading:
    offset: int
    """Where, in the text without marks, the line after the heading starts."""
    text: str


@dataclass(frozen=True)
class Body:
    """A poem's text without marks, with its italics and headings. Offsets count code points."""

    text: str
    italics: tuple[tuple[int, int], ...] = ()
    headings: tuple[Heading, ...] = ()


@lru_cache(maxsize=128)
def parse(source: str) -> Body:
    """Split a body as typed into its text and its marks."""
    text = ""
    italics: list[tuple[int, int]] = []
    headings: list[Heading] = []
    for titles, section in _sections(normalise(source)):
        if text and section:
            text += "\n\n"
        headings += [Heading(len(text), unmark(title)[0]) for title in titles]
        plain, spans = unmark(section)
        italics += [(len(text) + start, len(text) + end) for start, end in spans]
        text += plain
    return Body(text, tuple(italics), tuple(headings))


def _sections(source: str) -> list[tuple[list[str], str]]:
    """Each run of verse with the headings above it."""
    sections: list[tuple[list[str], list[str]]] = [([], [])]
    for line in source.split("\n"):
        titles, lines = sections[-1]
        if heading := _HEADING.fullmatch(line):
            if lines:
                sections.append(([heading[1]], []))
            else:
                titles.append(heading[1])
        elif lines or line.strip():
            lines.append(line)
    return [(titles, "\n".join(lines).rstrip("\n")) for titles, lines in sections]


def unmark(source: str) -> tuple[str, list[tuple[int, int]]]:
    """The text without its asterisks and their escapes, and the spans that are italic."""
    marks = list(_MARK.finditer(source))
    paired: set[int] = set()
    opener: int | None = None
    for mark in marks:
        at = mark.start()
        before, after = source[max(at - 1, 0) : at], source[at + 1 : at + 2]
        if mark.group().startswith("\n"):
            opener = None  # Italics never run past a stanza break.
        elif mark.group() != "*":
            continue
        elif opener is not None and _at_word_edge(inside=before, outside=after):
            if _LETTER.search(source, opener, at):
                paired |= {opener, at}
            opener = None
        elif _at_word_edge(inside=after, outside=before):
            opener = at

    pieces: list[str] = []
    edges: list[int] = []
    taken = removed = 0
    for mark in marks:
        at = mark.start()
        if at in paired:
            edges.append(at - removed)
        elif not mark.group().startswith("\\"):
            continue
        pieces.append(source[taken:at])
        taken = at + 1
        removed += 1
    return "".join(pieces) + source[taken:], list(zip(edges[::2], edges[1::2], strict=True))


def _at_word_edge(inside: str, outside: str) -> bool:
    return bool(inside.strip()) and bool(not _LETTER.match(outside) or _UNSPACED.match(outside))
