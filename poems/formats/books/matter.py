"""Telling a book's title page, contents, preface and notes from its poems."""

from dataclasses import replace

import regex

from poems.formats.imported import ImportedPoem
from poems.formats.paragraphs import PROSE_LINE
from poems.formats.text import folded

CONTENTS, MATTER = "Contents", "Front or back matter"

_CONTENTS = regex.compile(
    r"(?:tableof)?contents|index(?:of(?:firstlines|titles).*)?|listofillustrations"
    r"|table(?:desmatières)?|inhalt(?:sverzeichnis)?|[ií]ndice"
)
_ALWAYS = regex.compile(
    r"acknowledge?ments?|abouttheauthor|transcribers?notes?.*|colophon|bibliography|glossary"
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
_END = regex.compile(r"\n\n+[ \t]*\*?(?:THE END|FINIS|FIN)\.?\*?$")
_FRONT = 12
_WRAPPED_LINE = 55


def set_matter_aside(
    poems: list[ImportedPoem], book_title: str, is_book: bool
) -> list[ImportedPoem]:
    """A file of one or two pieces is taken at its word."""
    if len(poems) < 3 and not is_book:
        return poems
    titles = {_name(each.title) for each in poems} - {""}
    kinds = [_kind(each, titles) for each in poems]
    front = kinds[: min(_FRONT, len(kinds) - 1)]
    for at, each in enumerate(poems[: len(front)]):
        is_front = CONTENTS in front[at:] and (is_book or not _is_verse(each.text) or at == 0)
        is_title_page = is_book and folded(each.title) == folded(book_title) and len(poems) > 1
        is_doubtful = is_book or each.title_origin == "first-line" or CONTENTS in front
        if not (
            kinds[at] or is_front or (is_doubtful and _is_imprint(each, is_book, is_title_page))
        ):
            if CONTENTS in front[at:]:
                continue
            break
        kinds[at] = kinds[at] or MATTER
    return [replace(each, set_aside=kind) for each, kind in zip(poems, kinds, strict=True)]


def without_the_end(text: str) -> tuple[str, str]:
    """The last poem of a book, and any "THE END" under it."""
    found = _END.search(text)
    return (text[: found.start()], found[0].strip()) if found else (text, "")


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


def _is_imprint(poem: ImportedPoem, is_book: bool, is_title_page: bool) -> bool:
    is_brief = poem.text.count("\n") < 40
    if _IMPRINT.search(poem.whole_text) and is_brief:
        return True
    is_named = poem.title_origin != "first-line" and not is_title_page
    return is_book and not is_named and not _is_verse(poem.text)


def _is_prose(text: str) -> bool:
    """Its lines are very long, or were wrapped at a margin and so start with small letters."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    prose = (
        line
        for line in lines
        if len(line) > PROSE_LINE or (len(line) > _WRAPPED_LINE and line[0].islower())
    )
    return 5 * sum(map(len, prose)) > 2 * sum(map(len, lines))


def _is_verse(text: str) -> bool:
    stanzas = (each.split("\n") for each in text.split("\n\n"))
    has_stanza = any(sum(not line.isupper() for line in each) > 2 for each in stanzas)
    return has_stanza and not _is_prose(text) and not _IMPRINT.search(text)
