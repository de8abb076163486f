"""JSON from outside, checked by pydantic, with a plain message for the first thing wrong."""

from collections.abc import Iterable
from functools import cache
from typing import Annotated, Any, TypeVar, cast

import regex
from pydantic import BeforeValidator, Field, GetPydanticSchema, TypeAdapter, ValidationError
from pydantic_core import core_schema

from poems.loom.errors import LoomError
from scoring.text import MAX_CHARACTERS

MAX_NAME = 255

# Characters that PostgreSQL or XML cannot hold, and \r, which a text area turns into \n.
UNSTORABLE = regex.compile("[\x00-\x08\r\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

# Where pydantic's own words are those of Python.
_WANTED = {
    "missing": "be given",
    "dataclass_type": "hold JSON objects",
    "tuple_type": "be a list",
    "too_long": "be a list of at most {max_length:,} entries",
}
_adapter: Any = cache(TypeAdapter)


def _storable(value: Any) -> Any:
    if isinstance(value, str) and (found := UNSTORABLE.search(value)):
        raise ValueError(f"it should be text without the character U+{ord(found.group()):04X}")
    return value


def _present(given: Any) -> Any:
    """Null counts as absent. A key with half a surrogate pair would stop pydantic."""
    if not isinstance(given, dict):
        return given
    return {key: value for key, value in given.items() if value is not None and key.isascii()}


T = TypeVar("T")
STORABLE = BeforeValidator(_storable)
Whole = Annotated[int, Field(strict=True, ge=0, le=2**31 - 1)]
Text = Annotated[str, Field(max_length=MAX_CHARACTERS), STORABLE]
Name = Annotated[str, Field(max_length=MAX_NAME), STORABLE]
Entries = tuple[Annotated[T, BeforeValidator(_present)], ...]


def one_of(choices: Iterable[str]) -> GetPydanticSchema:
    return GetPydanticSchema(lambda *_: core_schema.literal_schema(list(choices)))


def read(kind: type[T], given: dict[str, Any], what: str = "The request") -> T:
    """Make a dataclass of the fields that it names, and ignore the rest."""
    try:
        return cast(T, _adapter(kind).validate_python(_present(given)))
    except ValidationError as error:
        fault = error.errors()[0]
    *outer, name = (f"“{part}”" for part in fault["loc"] if isinstance(part, str))
    where = "".join(f"’s {each} entry" for each in outer)
    wanted = _WANTED.get(fault["type"], "").format_map(fault.get("ctx", {}))
    raise LoomError(f"{what}{where} needs {name} to {wanted or fault['msg'].split('should ')[-1]}.")
