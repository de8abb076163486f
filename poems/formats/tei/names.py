"""A person's name as a byline has it, from a name that a header gives in parts."""

import regex

from poems.formats.tei.building import XML, Element
from poems.formats.tei.parsing import text_of

_ORDER = ("forename", "nameLink", "surname", "genName")
_FAMILY_NAME_FIRST = regex.compile(r"(?:zh|ja|ko|vi|hu)\b")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]+")


def name_in(element: Element) -> str:
    """Catalogues put the surname first. A name that is not in parts stays as it is written."""
    name = next((each for each in element.iter("persName", "name") if len(each)), element)
    parts = [each for each in name if each.tag in _ORDER and text_of(each)]
    if not {"forename", "surname"} <= {each.tag for each in parts}:
        return text_of(element)
    if _UNSPACED.fullmatch(whole := "".join(map(text_of, parts))):
        return whole
    tags = (each.get(f"{XML}lang") for each in (name, *name.iterancestors()))
    if "," in text_of(name) or not _FAMILY_NAME_FIRST.match(next(filter(None, tags), "")):
        parts.sort(key=lambda each: _ORDER.index(str(each.tag)))
    return " ".join(text_of(each).strip(", ") for each in parts)
