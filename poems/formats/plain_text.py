"""Plain text as paragraphs. Its asterisks and number signs are the site's own marks already."""

import regex

from poems.formats.paragraphs import Manuscript, Paragraph
from scoring.text import normalise

_UNDERSCORED = regex.compile(
    r"(?<![\w\\*])_(?=[^\s_*])((?:[^_*\n]|\n(?!\n)){1,2000}+)(?<=\S)_(?![\w*])"
)


def read_plain_text(text: str) -> Manuscript:
    pages = (_UNDERSCORED.sub(r"*\1*", normalise(page)) for page in text.split("\f"))
    return Manuscript([Paragraph(page.split("\n"), new_page=True) for page in pages])
