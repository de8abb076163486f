"""JSON from outside, read with a plain message for whatever is missing or of the wrong kind."""

from collections.abc import Collection
from typing import Any

import regex

from poems.loom.errors import LoomError

MAX_INTEGER = 2**31 - 1
MAX_NAME = 255

# Characters that PostgreSQL or XML cannot hold, and \r, which a text area turns into \n.
UNSTORABLE = regex.compile("[\x00-\x08\r\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Fields:
    """A field with no default is required. Null counts as absent."""

    def __init__(self, given: Any, what: str = "The request") -> None:
        if not isinstance(given, dict):
            raise LoomError(f"{what} must be a JSON object.")
        self._given, self._what = given, what

    def has(self, name: str) -> bool:
        return self._given.get(name) is not None

    def integer(
        self, name: str, least: int = 0, most: int = MAX_INTEGER, default: int | None = None
    ) -> int:
        value: int = self._get(name, default)
        if type(value) is not int or not least <= value <= most:
            raise self._refusal(name, f"a whole number from {least:,} to {most:,}")
        return value

    def number(self, name: str, least: float, most: float, default: float | None = None) -> float:
        value = self._get(name, default)
        if type(value) not in (int, float) or not least <= value <= most:
            raise self._refusal(name, f"a number from {least:g} to {most:g}")
        return float(value)

    def flag(self, name: str) -> bool:
        value: bool = self._get(name, False)
        if type(value) is not bool:
            raise self._refusal(name, "true or false")
        return value

    def text(self, name: str, longest: int, default: str | None = None) -> str:
        return self._text(name, self._get(name, default), longest)

    def choice(self, name: str, choices: Collection[str], default: str | None = None) -> str:
        value: str = self._get(name, default)
        if not isinstance(value, str) or value not in choices:
            raise self._refusal(name, "one of " + ", ".join(choices))
        return value

    def texts(self, name: str, most: int, longest: int) -> list[str]:
        return [self._text(name, value, longest) for value in self._list(name, most)]

    def integers(self, name: str, most: int) -> list[int]:
        return [Fields({name: each}, self._what).integer(name) for each in self._list(name, most)]

    def objects(self, name: str, most: int) -> list["Fields"]:
        return [Fields(each, f"{self._what}’s “{name}” entry") for each in self._list(name, most)]

    def _list(self, name: str, most: int) -> list[Any]:
        values = self._get(name, [])
        if not isinstance(values, list) or len(values) > most:
            raise self._refusal(name, f"a list of at most {most:,} entries")
        return values

    def _text(self, name: str, value: Any, longest: int) -> str:
        if not isinstance(value, str) or len(value) > longest:
            raise self._refusal(name, f"text of at most {longest:,} characters")
        if found := UNSTORABLE.search(value):
            raise self._refusal(name, f"text without the character U+{ord(found.group()):04X}")
        return value

    def _get(self, name: str, default: Any) -> Any:
        return self._given[name] if self.has(name) else default

    def _refusal(self, name: str, wanted: str) -> LoomError:
        return LoomError(f"{self._what} needs “{name}” to be {wanted}.")
