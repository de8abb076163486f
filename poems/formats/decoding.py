"""Detecting a text file's encoding and decoding it."""

import codecs
from contextlib import suppress

import regex

from poems.formats.imported import FormatError
from scoring.text import line_number

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_SIGNATURES = {
    b"%PDF": "a PDF",
    b"{\\rtf": "Rich Text",
    b"PK\x03\x04": "an archive",
    b"\xd0\xcf\x11\xe0": "an old Word file",
}
_CONTROL = regex.compile(b"[\x00-\x08\x0e-\x1f]")
# How accents and curly quotes look when Windows-1252 is read as Mac Roman, or the reverse.
_GARBLED = regex.compile(
    r"\p{Ll}[\p{Lu}--\p{ASCII}]|\p{L}[\p{S}†‡•ˆ--\p{ASCII}]|(?<!\S)[ÒÔÐÑ](?:\p{Lu}\p{Ll}|\s)|[,.!?][ÓÕ]|\ufffd",
    regex.V1,
)
_RESAVE = "Save it as UTF-8 text and try again."


def decode(data: bytes) -> str:
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise FormatError(f"This is {kind}, not plain text. {_RESAVE}")
    # DOS programs end a file with Ctrl-Z.
    text = _decode(data).rstrip("\x1a\x00")
    if "\x00" in text:  # The HTML and Markdown parsers would silently put U+FFFD in its place.
        line = line_number(text, text.index("\x00"))
        raise FormatError(f"Line {line} holds a NUL character. Remove it, or retype the line.")
    return text


def decode_html(data: bytes) -> str:
    """Decode a page, trying the encoding in its `meta` tag if it is not valid UTF-8."""
    declared = regex.search(
        rb"<meta[^>]{0,200}charset=[\"']?([\w-]+)", data[:4000], regex.IGNORECASE
    )
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        # A page that declares Latin-1, or wrongly declares UTF-8, is usually Windows-1252.
        if declared and not regex.match(rb"utf|iso-8859-1$|latin1|us-ascii", declared[1].lower()):
            with suppress(LookupError, UnicodeError):
                return data.decode(declared[1].decode())
    return decode(data)


def _decode(data: bytes) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    encoding = encoding or _unmarked_utf16(data)
    if not encoding and len(_CONTROL.findall(data.rstrip(b"\x00"), 0, 4000)) > 8:
        raise FormatError(f"This is not a text file. {_RESAVE}")
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        # If most multi-byte characters are valid, this is damaged UTF-8, not another encoding.
        if encoding or (not data.decode("utf-8", "ignore").isascii() and _mostly_utf8(data)):
            line = data.count(b"\n", 0, error.start) + 1
            raise FormatError(
                f"The file is damaged or mixes encodings at line {line}. {_RESAVE}"
            ) from None
    guesses = [data.decode(name, "replace") for name in ("cp1252", "mac_roman")]
    text = min(guesses, key=lambda guess: len(_GARBLED.findall(guess)))
    high = sum(byte > 127 for byte in data)
    if high > 8 and high > len(regex.findall(rb"[A-Za-z]", data)):
        raise FormatError(f"The file is not in UTF-8, UTF-16 or Windows-1252. {_RESAVE}")
    return text


def _mostly_utf8(data: bytes) -> bool:
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd")
    return sum(not character.isascii() for character in text) - broken >= broken


def _unmarked_utf16(data: bytes) -> str | None:
    """In UTF-16, spaces and line ends put a zero in every other byte."""
    start = data[:4000].rstrip(b"\x00")
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if len(data) % 2 or even + odd < max(2, len(start) // 25):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"
