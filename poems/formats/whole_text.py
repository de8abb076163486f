"""Reading a whole file as one text without marks, for a stall map."""

from pathlib import PurePosixPath

from poems.formats.archives import Unpacker
from poems.formats.decoding import decode
from poems.formats.docx import read_docx
from poems.formats.files import HTML, MARKDOWN, check_size
from poems.formats.html import read_html
from poems.formats.imported import FormatError
from poems.formats.markdown import read_markdown
from poems.formats.paragraphs import as_verse
from scoring.errors import TextError
from scoring.markup import parse, unmark
from scoring.stall_map.figures import MAX_CHARACTERS
from scoring.text import normalise, validate


def read_whole(name: str, data: bytes) -> str:
    check_size(len(data))
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".docx":
        source = as_verse(read_docx(data, Unpacker())[0])
    elif suffix in HTML:
        source = as_verse(read_html(decode(data)))
    elif suffix in MARKDOWN:
        source = as_verse(read_markdown(normalise(decode(data))))
    else:
        source = decode(data)
    try:
        validate(source := normalise(source), MAX_CHARACTERS)
    except TextError as error:
        raise FormatError(str(error)) from error
    # In plain text, a line that starts with # may be anything, so it is mapped too.
    is_marked = suffix in (".docx", *HTML, *MARKDOWN)
    if text := parse(source).text if is_marked else unmark(source)[0]:
        return text
    raise FormatError("There is no text in it.")
