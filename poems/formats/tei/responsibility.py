"""Whose a reading is, and what the file says of the hand, the place and the certainty of words."""

from poems.formats.tei.building import Element
from poems.formats.tei.parsing import pointers, text_of, without
from poems.formats.tei.source import Source

_CIRCUMSTANCES = {"hand": "hand", "place": "place", "cert": "certainty"}
_DEEDS = {"add": "Added ", "del": "Deleted ", "unclear": "Unclear ", "supplied": "Supplied "}
_DESCRIBED = frozenset([*_DEEDS, "lem", "rdg", "rdgGrp", "subst", "corr", "restore"])


def inherited(element: Element, attribute: str) -> list[str]:
    """A reading's pointers, or else those of its `rdgGrp`."""
    parent = element.getparent()
    if element.get(attribute) or parent is None or parent.tag != "rdgGrp":
        return pointers(element, attribute)
    return inherited(parent, attribute)


def makers_of(source: Source, reading: Element) -> str:
    """The editors whom a reading is credited to."""
    names = inherited(reading, "resp") or inherited(reading, "source")
    return ", ".join(filter(None, map(source.name_behind, names)))


def keep_makers(source: Source, reading: Element) -> None:
    attribute = "resp" if inherited(reading, "resp") else "source"
    for each in (reading, *reading.iterancestors("rdgGrp")):
        source.ledger.keep(each, attribute)


def is_called_conjecture(lemma: Element) -> bool:
    return lemma.get("type") in ("conjecture", "emendation")


def is_conjecture(source: Source, lemma: Element) -> bool:
    """Whether a lemma is an editor's. In our own files, `source` only names the copy-text."""
    if source.is_ours:
        return is_called_conjecture(lemma)
    is_credited = is_called_conjecture(lemma) or makers_of(source, lemma)
    return bool(is_credited) and not inherited(lemma, "wit")


def owners_of(source: Source, reading: Element) -> str:
    """A reading's sigla, or else its editors."""
    sigla = " ".join(map(source.name_behind, inherited(reading, "wit")))
    return sigla or makers_of(source, reading)


def has_circumstances(element: Element) -> bool:
    return element.tag in _DESCRIBED and any(map(element.get, _CIRCUMSTANCES))


def circumstances(source: Source, element: Element) -> str:
    """Such as " (hand: B; place: above)", or nothing."""
    said = [
        f"{word}: {' '.join(map(source.name_behind, pointers(element, name)))}"
        for name, word in _CIRCUMSTANCES.items()
        if element.get(name)
    ]
    source.ledger.keep_attributes(element, *_CIRCUMSTANCES)
    return f" ({'; '.join(said)})" if said else ""


def with_circumstances(source: Source, element: Element) -> str:
    words = text_of(without(element, "del", "note"))
    named = f"{_DEEDS.get(str(element.tag), '')}“{words}”" if words else "No words"
    return f"{named}{circumstances(source, element)}."
