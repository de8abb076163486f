"""What the workshop may ask for. Each verb reads its own fields from the request."""

import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from django.urls import reverse

from poems.loom import shaping
from poems.loom.actions import change_tree, end_growth, publish
from poems.loom.actions.edit_text import Edit, Splice, edit_text, keep_wording
from poems.loom.actions.map_path import map_path
from poems.loom.actions.request_growth import request_growth
from poems.loom.errors import LoomError
from poems.loom.fields import MAX_INTEGER, MAX_NAME, Fields
from poems.loom.models import Growth, Loom
from poems.loom.runs import read_runs
from poems.loom.tools import TOOLS
from poems.loom.tree import MAX_MARKS, MAX_NODES, Note, Tree, names
from scoring.authorship import PERSON
from scoring.text import MAX_CHARACTERS
from scoring.writing.order import METHODS, Order

MAX_COUNT = 16

Reply = dict[str, Any]
"""Its `focus`, if it has one, is the node that the workshop goes to."""


@dataclass(frozen=True)
class Asked:
    loom: Loom
    user: Any
    seen: int
    """The version that the writer was looking at."""
    fields: Fields

    @property
    def key(self) -> int:
        return self.fields.integer("node")

    @property
    def point(self) -> tuple[int, int]:
        return self.key, self.fields.integer("offset")

    @property
    def growth(self) -> Growth:
        found = self.loom.growths.filter(pk=self.fields.integer("growth"), user=self.user).first()
        if found is None:
            raise LoomError("You have made no such request in this loom.")
        return found

    def changing(self, label: str) -> AbstractContextManager[Tree]:
        return change_tree.changing(self.loom, self.user, label, self.seen, read=[self.key])


def _edit(asked: Asked) -> Reply:
    edits = [
        Edit(
            edit.integer("node"),
            edit.text("was", MAX_CHARACTERS),
            [_splice(splice) for splice in edit.objects("splices", 5000)],
        )
        for edit in asked.fields.objects("edits", MAX_NODES)
    ]
    edit_text(asked.loom, asked.user, edits, asked.fields.text("id", 40, ""))
    return {}


def _splice(fields: Fields) -> Splice:
    text = fields.text("text", MAX_CHARACTERS)
    return (
        fields.integer("start"),
        fields.integer("end"),
        text,
        read_runs(fields, len(text), PERSON),
    )


def _keep(asked: Asked) -> Reply:
    text = asked.fields.text("text", MAX_CHARACTERS)
    runs = read_runs(asked.fields, len(text), PERSON)
    near = asked.fields.integers("near", MAX_NODES)
    return {"focus": keep_wording(asked.loom, asked.user, near, text, runs)}


def _write(asked: Asked) -> Reply:
    with asked.changing("new branch") as tree:
        return {"focus": shaping.write(tree, shaping.ending_at(tree, *asked.point))}


def _split(asked: Asked) -> Reply:
    with asked.changing("split") as tree:
        key, offset = asked.point
        if not 0 < offset < len(tree[key].text):
            raise LoomError("Put the caret inside a node’s text to split it there.")
        return {"focus": shaping.split(tree, key, offset)}


def _merge(asked: Asked) -> Reply:
    with asked.changing("merge") as tree:
        shaping.merge(tree, asked.key)
    return {"focus": asked.key}


def _shift(asked: Asked) -> Reply:
    with asked.changing("reordering") as tree:
        shaping.shift(tree, asked.key, asked.fields.integer("step", -1, 1))
    return {}


def _delete(asked: Asked) -> Reply:
    with asked.changing("delete") as tree:
        return {"focus": shaping.delete(tree, asked.key, asked.fields.flag("alone"))}


def _towards(label: str, shape: Callable[[Tree, int, int], None]) -> Callable[[Asked], Reply]:
    def verb(asked: Asked) -> Reply:
        with asked.changing(label) as tree:
            shape(tree, asked.key, asked.fields.integer("to"))
        return {}

    return verb


def _mark(asked: Asked) -> Reply:
    fields = asked.fields
    tags = names(fields.texts("tags", MAX_MARKS, MAX_NAME))
    marks = {
        "tags": tags,
        "bookmark": fields.text("bookmark", MAX_NAME, "").strip(),
        "chapter": fields.text("chapter", MAX_NAME, "").strip(),
        "canonical": fields.flag("canonical"),
    }
    if {"bookmark", "canonical"}.intersection(tags):
        raise LoomError("“bookmark” and “canonical” are marks of their own, not tags.")
    with asked.changing("marks") as tree:
        tree.update(asked.key, **{name: mark for name, mark in marks.items() if fields.has(name)})
    return {}


def _note(asked: Asked) -> Reply:
    """`from` and `index` name a note to remove. With `text`, a note is put on `node`."""
    fields = asked.fields
    note = Note.read(fields) if fields.has("text") else None
    source, index = fields.integer("from", default=0), fields.integer("index", default=0)
    seen = asked.seen if source else None
    with change_tree.changing(asked.loom, asked.user, "note", seen) as tree:
        if source:
            shaping.set_note(tree, source, index, note if source == asked.key else None)
        if source != asked.key:
            shaping.set_note(tree, asked.key, MAX_MARKS, note)
    return {}


def _grow(asked: Asked) -> Reply:
    fields, usual = asked.fields, Order()
    order = Order(
        fields.choice("unit", ("word", "line", "stanza"), usual.unit),
        fields.integer("count", 1, MAX_COUNT, usual.count),
        fields.number("temperature", 0, 5, usual.temperature),
        fields.integer("top_k", 0, 100_000, usual.top_k),
        fields.number("top_p", 0.01, 1, usual.top_p),
        fields.integer("seed", 0, MAX_INTEGER, secrets.randbelow(1_000_000)),
        fields.choice("method", METHODS, usual.method),
        fields.number("threshold", 0.01, 1, usual.threshold),
        fields.integer("context", 128, 8192, usual.context),
    )
    purpose = fields.choice("purpose", (Growth.CONTINUE, Growth.PROMPT, *TOOLS), Growth.CONTINUE)
    about = fields.text("about", MAX_CHARACTERS, "")
    growth = request_growth(asked.loom, asked.user, asked.seen, *asked.point, purpose, order, about)
    return {"growth": growth.pk} | ({"focus": growth.node} if purpose == Growth.CONTINUE else {})


def _stop(asked: Asked) -> Reply:
    end_growth.end_growth(asked.growth)
    return {}


def _dismiss(asked: Asked) -> Reply:
    end_growth.dismiss(asked.growth)
    return {}


def _use(asked: Asked) -> Reply:
    shoot = asked.fields.integer("shoot")
    key = end_growth.use_shoot(asked.growth, asked.user, asked.seen, shoot, *asked.point)
    return {"focus": key}


def _take(asked: Asked) -> Reply:
    text = asked.fields.text("text", 1000)
    key = end_growth.take_runner_up(asked.loom, asked.user, asked.seen, *asked.point, text)
    return {"focus": key}


def _select(asked: Asked) -> Reply:
    Loom.objects.filter(pk=asked.loom.pk).update(selected=asked.key)
    return {}


def _map(asked: Asked) -> Reply:
    path = asked.fields.integers("path", MAX_NODES)
    return {"address": map_path(asked.loom, asked.user, path).get_absolute_url()}


def _publish(asked: Asked) -> Reply:
    title = asked.fields.text("title", MAX_NAME, "").strip()
    if asked.fields.choice("form", ("poem", "walk")) == "walk":
        page = publish.publish_walk(asked.loom, asked.user, asked.seen, title).pk
    else:
        path = asked.fields.integers("path", MAX_NODES)
        page = publish.publish_poem(asked.loom, asked.user, asked.seen, path, title).pk
    return {"address": reverse("wagtailadmin_pages:edit", args=[page])}


VERBS: dict[str, Callable[[Asked], Reply]] = {
    "edit": _edit,
    "keep": _keep,
    "write": _write,
    "split": _split,
    "merge": _merge,
    "move": _towards("move", shaping.move),
    "shift": _shift,
    "delete": _delete,
    "link": _towards("join", shaping.link),
    "unlink": _towards("parting", shaping.unlink),
    "mark": _mark,
    "note": _note,
    "undo": lambda asked: {"focus": change_tree.undo(asked.loom, asked.user, asked.seen)},
    "redo": lambda asked: {"focus": change_tree.undo(asked.loom, asked.user, asked.seen, True)},
    "grow": _grow,
    "stop": _stop,
    "dismiss": _dismiss,
    "use": _use,
    "take": _take,
    "select": _select,
    "map": _map,
    "publish": _publish,
}
