"""Turning a file's bytes into text."""

import regex
from chardet import EncodingEra, detect

from poems.formats.imported import FormatError, check_marks
from scoring.text import line_number

_SIGNATURES = {
    b"%PDF": "a PDF",
    b"{\\rtf": "Rich Text",
    b"PK\x03\x04": "an archive",
    b"\xd0\xcf\x11\xe0": "an old Word file",
}
_CONTROL = regex.compile(b"[\x00-\x08\x0e-\x1f]")
_RESAVE = "Save it as UTF-8 text and try again."

# A poem is short, so the rarer encodings would often be mistaken for Windows's.
_ERAS = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO | EncodingEra.LEGACY_MAC
_RARE = ("mac-cyrillic", "mac-greek", "mac-iceland", "mac-latin2", "mac-turkish")


def decode(data: bytes) -> str:
    """chardet also reads a byte order mark, and the encoding that HTML or XML declares."""
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise FormatError(f"This is {kind}, not plain text. {_RESAVE}")
    encoding = detect(
        data,
        encoding_era=_ERAS,
        exclude_encodings=_RARE,
        prefer_superset=True,
        max_bytes=len(data) + 1,
    )["encoding"]
    if encoding is None:
        found = _CONTROL.search(data)
        cause = f"Line {_line_at(data, found.start())} holds a control character. " if found else ""
        raise FormatError(f"This is not a text file. {cause}{_RESAVE}")
    try:
        text = data.decode(encoding).rstrip("\x1a\x00")  # DOS programs end a file with Ctrl-Z.
    except UnicodeDecodeError as error:
        line = _line_at(data, error.start)
        raise FormatError(
            f"The file is damaged or mixes encodings at line {line}. {_RESAVE}"
        ) from None
    if "\x00" in text:  # The HTML and Markdown parsers would silently put U+FFFD in its place.
        line = line_number(text, text.index("\x00"))
        raise FormatError(f"Line {line} holds a NUL character. Remove it, or retype the line.")
    check_marks(text)
    return text


def _line_at(data: bytes, offset: int) -> int:
    return data.count(b"\n", 0, offset) + 1
