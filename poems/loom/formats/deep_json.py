"""JSON that nests deeper than Python recurses. A path of 2,000 nodes is 4,000 levels."""

import json
from typing import Any

import regex

from poems.formats.imported import FormatError

MAX_NESTING = 50_000
MAX_DEEP_VALUES = 1_000_000
"""In a file too deep for `json`. A list or an object of scalars counts as one."""

_SPACE = regex.compile(r"[ \t\n\r]*")
_FLAT = regex.compile(r'(?s)[\[{](?:[^\[\]{}"]++|"(?:[^"\\]++|\\.)*+")*+[\]}]')
_DECODER = json.JSONDecoder(strict=False)
_CLOSERS = {"[": "]", "{": "}"}


def loads(text: str) -> Any:
    try:
        try:
            return _DECODER.decode(text)
        except RecursionError:
            return load_deep(text)
    except json.JSONDecodeError as error:
        raise FormatError(
            f"This is not JSON, or it is cut short: {error.msg.lower().removesuffix(' at')} at "
            f"line {error.lineno:,}, column {error.colno:,}."
        ) from None
    except ValueError:
        raise FormatError("The file holds a number too long to read.") from None


def load_deep(text: str) -> Any:
    """What does not nest is left to `json`. The containers that are still open go on a list."""
    whole: list[Any] = []
    value: Any
    opened: list[tuple[Any, str]] = [(whole, "")]
    at = _past_space(text, 0)
    for _ in range(MAX_DEEP_VALUES):
        container, name = opened[-1][0], ""
        if isinstance(container, dict):
            _expect(text, at, '"')
            name, at = _DECODER.raw_decode(text, at)
            at = _expect(text, _past_space(text, at), ":")
        if closer := "" if _FLAT.match(text, at) else _CLOSERS.get(text[at : at + 1], ""):
            value, at = [] if closer == "]" else {}, at + 1
            opened.append((value, closer))
        else:
            value, at = _DECODER.raw_decode(text, at)
        if isinstance(container, dict):
            container[name] = value
        else:
            container.append(value)
        if len(opened) > MAX_NESTING:
            raise FormatError(f"The file nests more than {MAX_NESTING:,} levels deep.")
        at = _past_space(text, at)
        if closer:
            continue
        while len(opened) > 1 and text.startswith(opened[-1][1], at):
            opened.pop()
            at = _past_space(text, at + 1)
        if len(opened) > 1:
            at = _expect(text, at, ",")
        elif at < len(text):
            raise json.JSONDecodeError("Extra data", text, at)
        else:
            return whole[0]
    raise FormatError(f"The file is very deep, and also has over {MAX_DEEP_VALUES:,} values.")


def _past_space(text: str, at: int) -> int:
    found = _SPACE.match(text, at)
    return found.end() if found else at


def _expect(text: str, at: int, mark: str) -> int:
    if not text.startswith(mark, at):
        raise json.JSONDecodeError(f"Expecting {mark!r}", text, at)
    return _past_space(text, at + 1)
