"""CSV that a spreadsheet opens in the right encoding, with no text taken for a formula."""

import codecs
import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any


def as_text(value: Any) -> Any:
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return "'" + value if is_formula else value


def write_csv(*parts: Iterable[Sequence[object]]) -> bytes:
    return codecs.BOM_UTF8 + more_csv(*parts)  # Without the mark, Excel reads Windows-1252.


def more_csv(*parts: Iterable[Sequence[object]]) -> bytes:
    """Rows to follow those of `write_csv`."""
    file = io.StringIO()
    csv.writer(file).writerows([as_text(value) for value in row] for rows in parts for row in rows)
    return file.getvalue().encode()
