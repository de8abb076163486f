"""A tree as the original Loom's JSON."""

import json
from typing import Any

from poems.loom.formats.original import EXTENSION
from poems.loom.runs import POET, READER, Run, joined
from poems.loom.tree import Node, Tree
from scoring.authorship import MODEL, PERSON, UNKNOWN
from scoring.text import checksum

_SOURCES = {MODEL: "AI", PERSON: "prompt", POET: "prompt", READER: "mixed"}


def dumps(tree: Tree, selected: int, about: dict[str, Any]) -> str:
    """`about` goes under the document's extension key."""
    nodes = tree.subtree(tree.root.key)
    tags = dict.fromkeys(tag for node in nodes for tag in _tags(node))
    document = {
        "chapters": {
            _chapter(node): {"id": _chapter(node), "root_id": str(node.key), "title": node.chapter}
            for node in nodes
            if node.chapter
        },
        "tags": {tag: _definition(tag) for tag in tags},
        "selected_node_id": str(selected if selected in tree.nodes else nodes[0].key),
        EXTENSION: {"format": 1, **about},
    }
    # `json` would recurse, so each node is written open and closed after its children.
    parts, families = [_left_open(document, "root")], tree.families()
    pending: list[Node | str] = ["}\n", nodes[0]]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            parts.append(item)
            continue
        parts.append("\n" + _left_open(_fields(item), "children") + "[")
        pending.append("]}")
        pending += [each for child in reversed(families[item.key]) for each in (child, ",")][:-1]
    return "".join(parts)


def _left_open(fields: dict[str, Any], last: str) -> str:
    # In ASCII, because the original opens files in the system's own encoding.
    return f'{json.dumps(fields)[:-1]}, "{last}": '


def _fields(node: Node) -> dict[str, Any]:
    fields: dict[str, Any] = {"id": str(node.key), "text": node.text, "tags": _tags(node)}
    if node.parent is None and not node.text:
        fields["mutable"] = False
    if node.chapter:
        fields["chapter_id"] = _chapter(node)
    sources = {_SOURCES.get(run.by, UNKNOWN) for run in node.runs}
    if sources - {UNKNOWN}:
        fields["meta"] = {"source": sources.pop() if len(sources) == 1 else "mixed"}
    runs = joined(Run(run.length, run.by, run.model) for run in node.runs)
    ours = {
        "runs": [run.to_json() for run in runs],
        "checksum": checksum(node.text) if runs else "",
        "links": [str(link) for link in node.links],
        "bookmark": node.bookmark,
        "notes": [note.to_json() for note in node.notes],
    }
    return fields | {EXTENSION: {name: value for name, value in ours.items() if value}}


def _tags(node: Node) -> list[str]:
    marks = {"bookmark": node.bookmark, "canonical": node.canonical}
    return [*node.tags, *(name for name, value in marks.items() if value)]


def _chapter(node: Node) -> str:
    return f"chapter-{node.key}"


def _definition(tag: str) -> dict[str, Any]:
    return {
        "name": tag,
        "scope": "ancestry" if tag == "canonical" else "node",
        "hide": tag in ("note", "archived"),
        "show_only": False,
        "toggle_key": "None",
        "icon": "None",
    }
