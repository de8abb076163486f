"""A stretch of a line as TEI: italics, revisions, gaps and a witness's standing alternatives."""

from itertools import groupby

import regex

from poems.formats.tei.building import Element, add, add_text
from poems.variorum.transcription import (
    GAP,
    UNDERLINED,
    Alternatives,
    Letter,
    Marked,
    Nodes,
    reading,
)

_ITALIC = regex.compile(r"i(?:[i ]*i)?")


def write_nodes(parent: Element, nodes: Nodes, wit: str = "") -> None:
    """`wit` is the `wit` attribute for the witnesses that these nodes belong to."""
    for _, group in groupby(nodes, key=type):
        run = tuple(group)
        _write_letters(parent, [node for node in run if isinstance(node, Letter)])
        for node in run:
            if isinstance(node, Alternatives):
                app = add(parent, "app", type="alternatives")
                for order, option in enumerate(node.options, 1):
                    write_nodes(add(app, "rdg", wit=wit, varSeq=order), option, wit)
            elif isinstance(node, Marked):
                _write_marked(parent, node, wit)


def _write_letters(parent: Element, letters: list[Letter]) -> None:
    text = reading(tuple(letters))
    slant = "".join("i" if each.italic else " " if each.text.isspace() else "r" for each in letters)
    at = 0
    for found in _ITALIC.finditer(slant):
        add_text(parent, text[at : found.start()])
        add(parent, "hi", text[found.start() : found.end()], rend="italic")
        at = found.end()
    add_text(parent, text[at:])


def _write_marked(parent: Element, node: Marked, wit: str) -> None:
    if node.kind == UNDERLINED:
        write_nodes(add(parent, "hi", rend="underline"), node.nodes, wit)
    elif node.kind != GAP:
        write_nodes(add(parent, node.kind), node.nodes, wit)
    elif node.nodes:
        add(add(parent, GAP), "desc", reading(node.nodes))
    else:
        add(parent, GAP)
