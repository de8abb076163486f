"""Telling a book's title page, contents, preface and notes from its poems."""

from dataclasses import replace
from itertools import zip_longest

import regex

from poems.formats.imported import ImportedPoem, LeftOut
from poems.formats.paragraphs import PROSE_LINE, Manuscript
from poems.formats.text import folded

CONTENTS, MATTER = "Contents", "Front or back matter"
BARE_HEADINGS = "Headings with no poem under them"

_CONTENTS = regex.compile(
    r"(?:tableof|expanded)?contents|index(?:of(?:firstlines|titles).*)?|listofillustrations"
    r"|table(?:desmatières)?|inhalt(?:sverzeichnis)?|[ií]ndice"
)
_ALWAYS = regex.compile(
    r"acknowledge?ments?|abouttheauthor|transcriber.*|colophon|bibliography|glossary"
    r"|footnotes|copyright(?:page)?|bythesameauthor|errata"
)
_IF_PROSE = regex.compile(
    r"(?:the)?(?:editors?|authors?|translators?)?(?:pr[eé]face|prefatory|introduct|foreword|afterword"
    r"|vorwort|advertisement|biograph|appendix|(?:end)?notes?$|noteson).*"
)
_IMPRINT = regex.compile(
    r"©|\b(?:copyright|all rights reserved|isbn|produced by|transcribed from|printed (?:in|at|by)"
    r"|proofread|edited by|published)",
    regex.IGNORECASE,
)
_FRONT = 12
_WRAPPED_LINE = 55


def set_matter_aside(poems: list[ImportedPoem], title: str, is_book: bool) -> list[ImportedPoem]:
    """`title` is the book's. A manuscript of one or two pieces is taken at its word."""
    if len(poems) < 3 and not is_book:
        return poems
    titles = {_name(each.title) for each in poems} - {""}
    kinds = [_kind(each, titles) for each in poems]
    in_verse = [_is_verse(each.text) for each in poems]
    is_book_of_verse = is_book and 3 * sum(in_verse) > 2 * len(poems)
    for at, each in enumerate(poems):
        is_before_contents = CONTENTS in kinds[at : min(_FRONT, len(kinds) - 1)]
        if kinds[at] or (in_verse[at] and not (is_book and is_before_contents)):
            continue
        is_at_an_end = at == len(poems) - 1 or (at < _FRONT and all(kinds[:at]))
        may_be_imprint = is_at_an_end and (is_book or each.title_origin == "first-line")
        if (
            is_before_contents
            or (may_be_imprint and _IMPRINT.search(each.whole_text))
            or (is_book_of_verse and folded(each.title) == folded(title))
            or (is_book_of_verse and (at == 0 or kinds[at - 1]) and _is_loose_end(each))
        ):
            kinds[at] = MATTER
    if all(kinds):
        return poems
    return [replace(each, set_aside=kind) for each, kind in zip(poems, kinds, strict=True)]


def _is_loose_end(poem: ImportedPoem) -> bool:
    """Such as the rest of a preface, after a signature that looked like a title."""
    is_brief = "\n" not in poem.text or poem.text.isupper()
    return is_brief or poem.title_origin == "first-line" or _is_prose(poem.text)


def take_out_the_end(book: Manuscript) -> None:
    """What follows "THE END" is no part of the last poem."""
    last = [each for each in book.paragraphs if not each.is_empty][-_FRONT:]
    for paragraph, following in zip_longest(last, last[1:]):
        if paragraph.is_verse and folded(paragraph.text) in ("theend", "finis", "fin"):
            book.left_out.append(LeftOut(BARE_HEADINGS, paragraph.text.strip()))
            book.paragraphs.remove(paragraph)
            if following:
                following.new_poem = True


def _name(line: str) -> str:
    return folded(line).strip("0123456789")


def _kind(poem: ImportedPoem, titles: set[str]) -> str:
    title = folded(poem.title)
    lines = list(filter(None, map(_name, poem.text.split("\n"))))
    listed = set(lines) & (titles - {_name(poem.title)})
    if _CONTENTS.fullmatch(title) or 2 * len(listed) > max(len(lines), 4):
        return CONTENTS
    is_matter = _ALWAYS.fullmatch(title) or (_IF_PROSE.fullmatch(title) and _is_prose(poem.text))
    return MATTER if is_matter else ""


def _is_prose(text: str) -> bool:
    """Its paragraphs are long lines, or were wrapped and so have lines that start in lower case."""
    stanzas = [[line.strip() for line in each.split("\n")] for each in text.split("\n\n")]
    prose = (
        line
        for lines in stanzas
        for line in lines
        if (len(line) > PROSE_LINE and (len(lines) == 1 or len(line) > 3 * PROSE_LINE))
        or (_WRAPPED_LINE < len(line) <= PROSE_LINE and line[0].islower())
    )
    return 5 * sum(map(len, prose)) > 2 * sum(len(line) for lines in stanzas for line in lines)


def _is_verse(text: str) -> bool:
    stanzas = (each.split("\n") for each in text.split("\n\n") if not _IMPRINT.search(each))
    has_stanza = any(sum(not line.isupper() for line in each) > 1 for each in stanzas)
    return has_stanza and not _is_prose(text)
