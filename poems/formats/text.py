"""Plain text: a poem, perhaps under its title and its poet's name."""

import regex

from poems.formats.imported import MAX_NAME_LENGTH, FormatError, ImportedPoem
from scoring.errors import TextError
from scoring.markup import parse
from scoring.text import normalise, validate

MAX_TITLE_LENGTH = 80

# "By the river" opens a poem; "by sam sax" names a poet.
_BYLINE = regex.compile(
    r"by:?\s+(?!(?-i:the|an?|my|your|his|her|its|our|their|this|that|night|day|now|and)\s(?-i:\p{Ll}))"
    r"((?:\S+\s+){0,7}\S*[^\s,;:!?—-])",
    regex.IGNORECASE,
)
_NAME = regex.compile(
    r"(?:(?:\P{Ll}\S*|d[aeiou]s?|de[lnr]|la|le|v[ao]n|al|el|bin|ibn|y|of|and|[dl]['’]\S+)(?: |$))+"
)


def read_text(text: str) -> ImportedPoem:
    """A short first line is the title if a blank line follows it, or follows its byline."""
    text = normalise(text)
    first, _, rest = text.partition("\n")
    poet, body = _split_byline(rest)
    set_apart = bool(poet) or not rest.partition("\n")[0].strip()
    title = one_line(first)
    if set_apart and body and len(title) <= MAX_TITLE_LENGTH and not title.endswith((",", ";")):
        return poem(title, poet, body)
    return poem("", "", text)


def byline(line: str) -> str:
    """The poet that a line such as "by John Clare" names, or nothing."""
    found = _BYLINE.fullmatch(one_line(line)) if len(line) < 200 else None
    # "By Monday the snow had gone" opens a poem too.
    is_verse = found and found[0].startswith("By") and not _NAME.fullmatch(found[1])
    return found[1] if found and not is_verse else ""


def _split_byline(text: str) -> tuple[str, str]:
    """The poet, if a byline stands apart at the top, and the rest."""
    text = normalise(text)
    first, _, rest = text.partition("\n")
    poet = byline(first)
    if poet and rest.strip() and not rest.partition("\n")[0].strip():
        return poet, normalise(rest)
    return "", text


def one_line(text: str) -> str:
    """A title or a name without marks or runs of spaces."""
    body = parse(text.strip())
    return " ".join((body.text or " ".join(heading.text for heading in body.headings)).split())


def poem(title: str, poet: str, text: str, title_origin: str = "poet") -> ImportedPoem:
    """Validate and return a poem. If it has no title, its first line is used."""
    text = normalise(text)
    try:
        for part in (text, title, poet):
            validate(part)
    except TextError as error:
        raise FormatError(str(error)) from error
    plain = parse(text).text
    if not plain:
        raise FormatError("There is no poem in it.")
    if not title:
        title, title_origin = _shortened(plain.partition("\n")[0]), "first-line"
    return ImportedPoem(title[:MAX_NAME_LENGTH], poet[:MAX_NAME_LENGTH], text, title_origin)


def _shortened(line: str) -> str:
    line = " ".join(line.split())
    if len(line) > MAX_TITLE_LENGTH:
        return line[:MAX_TITLE_LENGTH].rsplit(" ", 1)[0].rstrip(",;:") + "…"
    return line.rstrip(",;:.—–- ") or line
