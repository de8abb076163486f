"""What witnesses read at a menu's word, and the labelling of a remix document with their sigla."""

from collections.abc import Collection, Sequence
from itertools import islice, product

import regex

from poems.variorum.collation import collate
from poems.variorum.edition import Witness
from poems.variorum.lines import place_of, published_lines
from poems.variorum.transcription import ADDED, DELETED, GAP, Alternatives, Letter, Nodes, walk
from poems.variorum.word_alignment import apply
from scoring.document import MODEL, PROPOSED, WITNESS, Document, all_menus
from scoring.language.positions import MAX_WORD_LENGTH
from scoring.language.words import find_words, fold
from scoring.markup import Body
from scoring.masks import Mask, withdraw
from scoring.recipe import MAX_ATTESTED

_MOST_STATES = 30

Attested = dict[str, tuple[str, list[str]]]
"""Maps a folded word to its spelling in the first witness, and the sigla of all that have it."""


def attested_at(body: Body, witnesses: Sequence[Witness], start: int, end: int) -> Attested:
    """Return the witnesses' words for one published word. Variants of several are skipped."""
    lines = published_lines(body)
    place = place_of(lines, start, end)
    found: Attested = {}
    for witness in witnesses:
        row = collate(body, witness).by_line.get(place.line)
        if row is None:
            continue
        here = [
            each for each in row.differences if each.start < place.end and place.start < each.end
        ]
        first = min([place.start, *(each.start for each in here)])
        last = max([place.end, *(each.end for each in here)])
        if len(find_words(lines[place.line - 1].text[first:last])) > 1:
            continue
        for text in states(apply(lines[place.line - 1].nodes, first, last, here)):
            sigla = found.setdefault(fold(text), (text, []))[1]
            if witness.siglum not in sigla:
                sigla.append(witness.siglum)
    return found


def readings_for(
    text: str, witnesses: Sequence[Witness], pins: Collection[int]
) -> tuple[tuple[int, tuple[str, ...]], ...]:
    """What witnesses have in place of the words that start at `pins`, for `Request.attested`."""
    found = []
    for word in find_words(text) if witnesses else ():
        if word.start in pins:
            attested = attested_at(Body(text), witnesses, word.start, word.end)
            others = [each for key, (each, _) in attested.items() if key != fold(word.text)]
            if others:
                found.append((word.start, tuple(others[:MAX_ATTESTED])))
    return tuple(found)


def states(nodes: Nodes) -> list[str]:
    """The words that stood here: each alternative, and what there was before any revision."""
    is_revised = any(not isinstance(n, Alternatives) and n.kind == DELETED for n in walk(nodes))
    found = []
    for text in _texts(nodes, DELETED) + (_texts(nodes, ADDED) if is_revised else []):
        words = find_words(text)
        is_whole = words and "\0" not in text and len(text) <= MAX_WORD_LENGTH
        if is_whole:
            found.append(regex.sub(r"\n\s*", " ", text[words[0].start : words[-1].end]))
    return found


def _texts(nodes: Nodes, dropped: str) -> list[str]:
    parts: list[list[str]] = []
    for node in nodes:
        if isinstance(node, Letter):
            parts.append([node.text])
        elif isinstance(node, Alternatives):
            parts.append([text for each in node.options for text in _texts(each, dropped)])
        elif node.kind != dropped:
            parts.append(["\0"] if node.kind == GAP else _texts(node.nodes, dropped))
    return ["".join(each) for each in islice(product(*parts), _MOST_STATES)]


def label_witnesses(document: Document, witnesses: Sequence[Witness], mask: Mask) -> None:
    """Update each option's origins and sigla to match these witnesses.

    Every page with this text shares the stored document, so it holds no sigla. An option that came
    only from a witness of another page, or of a draft, is withdrawn.
    """
    body = Body(document["text"])
    for menu in all_menus(document):
        if menu["kind"] != PROPOSED:
            continue
        attested = attested_at(body, witnesses, menu["start"], menu["end"]) if witnesses else {}
        for index, option in enumerate(menu["options"]):
            option.pop("sigla", None)
            others = [origin for origin in option["origins"] if origin != WITNESS]
            if found := attested.get(fold(option["text"])):
                is_barred = mask.bars(menu["options"][0]["text"], option["text"])
                if is_barred and others == [MODEL]:  # A vetoed word stays as the witness's only.
                    others = []
                    option.pop("pools", None)
                option["origins"] = [WITNESS, MODEL] if others == [MODEL] else [*others, WITNESS]
                option["sigla"] = found[1]
            elif others or "withdrawn" in option:
                option["origins"] = others or option["origins"]
            else:
                withdraw(document, menu, index, WITNESS)
