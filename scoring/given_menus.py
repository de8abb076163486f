"""Menus that a caller supplies in place of the model's proposals."""

from itertools import pairwise
from math import prod

from scoring.document import PUBLISHED, Menu, Option, shape
from scoring.errors import TextError
from scoring.places import check_apart, check_offsets, place_of
from scoring.recipe import MAX_READINGS
from scoring.text import normalise, validate

GIVEN = "given"
MAX_OPTION_LENGTH = 200

_FORM = 'a list like [{"word": "feathers", "alternatives": ["wings", "eyes"]}]'


def parse_menus(data: object, text: str) -> list[Menu]:
    """Check decoded JSON against `text` and return its menus in poem order."""
    if not isinstance(data, list) or not data:
        raise TextError(f"The menus must be {_FORM}.")
    menus = [_menu(entry, f"Menu {number}", text) for number, entry in enumerate(data, 1)]
    menus.sort(key=lambda menu: menu["start"])
    for left, right in pairwise(menus):
        if right["start"] < left["end"]:
            raise TextError(f"The menus at {left['start']} and {right['start']} overlap.")
    return menus


def check_size(menus: list[Menu]) -> None:
    """Refuse one passage's menus if they make too large a table."""
    if prod(shape(menus)) > MAX_READINGS:
        raise TextError(f"The menus make more than {MAX_READINGS:,} readings in one passage.")


def _menu(entry: object, name: str, text: str) -> Menu:
    fields = entry if isinstance(entry, dict) else {}
    words = fields.get("alternatives")
    if not isinstance(words, list) or not ("word" in fields or {"start", "end"} <= fields.keys()):
        raise TextError(f"{name} needs a word, or a start and an end, and alternatives: {_FORM}.")
    try:
        if "start" in fields:
            cuts = bool(fields.get("cut_words"))
            start, end = check_offsets(text, fields["start"], fields.get("end"), cuts)
        else:
            start, end = place_of(text, str(fields["word"]), fields.get("occurrence"))
    except TextError as error:
        raise TextError(f"{name}: {error}") from error
    options: list[Option] = [{"text": text[start:end], "origins": [PUBLISHED]}]
    if not 0 < len(words) < MAX_READINGS:
        raise TextError(f"{name} needs between 1 and {MAX_READINGS - 1:,} alternatives.")
    for word in words:
        if not isinstance(word, str) or not 0 < len(normalise(word)) <= MAX_OPTION_LENGTH:
            raise TextError(
                f"{name}: each alternative must be a text of 1 to {MAX_OPTION_LENGTH} characters."
            )
        word = normalise(word)
        validate(word)
        if not fields.get("cut_words"):
            check_apart(text, start, end, word)
        if any(word == option["text"] for option in options):
            raise TextError(f"{name} has “{word}” twice, counting the published word.")
        options.append({"text": word, "origins": [GIVEN]})
    return {"start": start, "end": end, "kind": GIVEN, "options": options}
