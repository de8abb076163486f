"""The types of fields in JSON from outside, and pydantic's errors about them in plain words."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Annotated, Any, TypeVar

import regex
from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    StrictInt,
    StrictStr,
    TypeAdapter,
    ValidationError,
    validate_call,
)

from poems.loom.errors import LoomError
from scoring.text import MAX_CHARACTERS

MAX_NAME = 255

# Characters that PostgreSQL or XML cannot hold, and \r, which a text area turns into \n.
UNSTORABLE = regex.compile("[\x00-\x08\r\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

_WANTED = {
    "missing": "given",
    "missing_argument": "given",
    "int_type": "a whole number",
    "float_type": "a number",
    "greater_than_equal": "a number of at least {ge:,}",
    "less_than_equal": "a number of at most {le:,}",
    "bool_type": "true or false",
    "string_type": "text",
    "string_too_long": "text of at most {max_length:,} characters",
    "tuple_type": "a list",
    "too_long": "a list of at most {max_length:,} entries",
    "dataclass_type": "a list of JSON objects",
    "value_error": "{error}",
}

T = TypeVar("T")


def _storable(value: Any) -> Any:
    if isinstance(value, str) and (found := UNSTORABLE.search(value)):
        raise ValueError(f"text without the character U+{ord(found.group()):04X}")
    return value


def _present(given: Any) -> Any:
    """Drop null fields, and names outside ASCII: pydantic fails on a lone surrogate in one."""
    if isinstance(given, dict):
        return {key: value for key, value in given.items() if value is not None and key.isascii()}
    return given


def one_of(choices: Collection[str]) -> BeforeValidator:
    def chosen(value: Any) -> Any:
        if not isinstance(value, str) or value not in choices:
            raise ValueError("one of " + ", ".join(choices))
        return value

    return BeforeValidator(chosen)


Storable = BeforeValidator(_storable)
Natural = Annotated[StrictInt, Field(ge=0, le=2**31 - 1)]
Name = Annotated[StrictStr, Field(max_length=MAX_NAME), Storable]
Text = Annotated[StrictStr, Field(max_length=MAX_CHARACTERS), Storable]
Entries = tuple[Annotated[T, BeforeValidator(_present)], ...]
"""A list of JSON objects, each read as the dataclass `T`."""

_CONFIG = ConfigDict(extra="ignore", arbitrary_types_allowed=True)
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)
_validating = cache(validate_call(config=_CONFIG))


def read(kind: type[T], given: Any, what: str = "The request") -> T:
    """Build a dataclass from the JSON object `given`. A null field counts as absent."""
    with _explained(given, what):
        result: T = _adapter(kind).validate_python(_present(given))
    return result


def call(function: Callable[..., T], first: Any, given: Any) -> T:
    """Call a function with `first` and with the fields of `given` that its parameters name."""
    with _explained(given, "The request"):
        result: T = _validating(function)(first, **_present(given))
    return result


@contextmanager
def _explained(given: Any, what: str) -> Iterator[None]:
    if not isinstance(given, dict):
        raise LoomError(f"{what} must be a JSON object.")
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        *outer, name = (part for part in first["loc"] if isinstance(part, str))
        where = what + "".join(f"’s “{part}” entry" for part in outer)
        wanted = _WANTED.get(first["type"], "valid").format(**first.get("ctx", {}))
        raise LoomError(f"{where} needs “{name}” to be {wanted}.") from None
