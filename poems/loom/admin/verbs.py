"""What the workshop may ask for. A verb's parameters are the fields of its request."""

import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Annotated, Any

from django.urls import reverse
from pydantic import Field, StrictBool, StrictFloat, StrictInt

from poems.loom import shaping
from poems.loom.actions import change_tree, end_growth, publish
from poems.loom.actions.edit_text import Edit, edit_text, keep_wording
from poems.loom.actions.map_path import map_path
from poems.loom.actions.request_growth import request_growth
from poems.loom.errors import LoomError
from poems.loom.fields import Entries, Name, Natural, Text, one_of, read
from poems.loom.models import Growth, Loom
from poems.loom.runs import GivenRuns, covering
from poems.loom.tools import TOOLS
from poems.loom.tree import MAX_MARKS, MAX_NODES, Names, Note, Tree
from scoring.authorship import PERSON
from scoring.writing.order import METHODS, Order

MAX_COUNT = 16

Reply = dict[str, Any]
"""Its `focus`, if it has one, is the node that the workshop goes to."""
Keys = Annotated[tuple[Natural, ...], Field(max_length=MAX_NODES)]
Share = Annotated[StrictFloat, Field(ge=0.01, le=1)]


@dataclass(frozen=True)
class Asked:
    loom: Loom
    user: Any
    seen: int
    """The version that the writer was looking at."""

    def growth(self, pk: int) -> Growth:
        found = self.loom.growths.filter(pk=pk, user=self.user).first()
        if found is None:
            raise LoomError("You have made no such request in this loom.")
        return found

    def changing(self, label: str, node: int) -> AbstractContextManager[Tree]:
        return change_tree.changing(self.loom, self.user, label, self.seen, read=[node])


def _edit(
    asked: Asked, /, edits: Annotated[Entries[Edit], Field(max_length=MAX_NODES)] = ()
) -> Reply:
    edit_text(asked.loom, asked.user, edits)
    return {}


def _keep(asked: Asked, /, text: Text, runs: GivenRuns = (), near: Keys = ()) -> Reply:
    runs = covering(runs, len(text), PERSON)
    return {"focus": keep_wording(asked.loom, asked.user, near, text, runs)}


def _write(asked: Asked, /, node: Natural, offset: Natural) -> Reply:
    with asked.changing("new branch", node) as tree:
        return {"focus": shaping.write(tree, shaping.ending_at(tree, node, offset))}


def _split(asked: Asked, /, node: Natural, offset: Natural) -> Reply:
    with asked.changing("split", node) as tree:
        if not 0 < offset < len(tree[node].text):
            raise LoomError("Put the caret inside a node’s text to split it there.")
        return {"focus": shaping.split(tree, node, offset)}


def _merge(asked: Asked, /, node: Natural) -> Reply:
    with asked.changing("merge", node) as tree:
        shaping.merge(tree, node)
    return {"focus": node}


def _shift(asked: Asked, /, node: Natural, step: Annotated[StrictInt, Field(ge=-1, le=1)]) -> Reply:
    with asked.changing("reordering", node) as tree:
        shaping.shift(tree, node, step)
    return {}


def _delete(asked: Asked, /, node: Natural, alone: StrictBool = False) -> Reply:
    with asked.changing("delete", node) as tree:
        return {"focus": shaping.delete(tree, node, alone)}


def _towards(label: str, shape: Callable[[Tree, int, int], None]) -> Callable[..., Reply]:
    def verb(asked: Asked, /, node: Natural, to: Natural) -> Reply:
        with asked.changing(label, node) as tree:
            shape(tree, node, to)
        return {}

    return verb


def _mark(
    asked: Asked,
    /,
    node: Natural,
    tags: Names | None = None,
    bookmark: Name | None = None,
    chapter: Name | None = None,
    canonical: StrictBool | None = None,
) -> Reply:
    if {"bookmark", "canonical"}.intersection(tags or ()):
        raise LoomError("“bookmark” and “canonical” are marks of their own, not tags.")
    marks = {
        "tags": tags,
        "bookmark": bookmark and bookmark.strip(),
        "chapter": chapter and chapter.strip(),
        "canonical": canonical,
    }
    with asked.changing("marks", node) as tree:
        tree.update(node, **{name: mark for name, mark in marks.items() if mark is not None})
    return {}


def _note(
    asked: Asked,
    /,
    node: Natural,
    source: Annotated[Natural, Field(alias="from")] = 0,
    index: Natural = 0,
    **rest: Any,
) -> Reply:
    """`from` and `index` name a note to remove. With `text`, a note is put on `node`."""
    note = read(Note, rest) if "text" in rest else None
    seen = asked.seen if source else None
    with change_tree.changing(asked.loom, asked.user, "note", seen) as tree:
        if source:
            shaping.set_note(tree, source, index, note if source == node else None)
        if source != node:
            shaping.set_note(tree, node, MAX_MARKS, note)
    return {}


def _grow(
    asked: Asked,
    /,
    node: Natural,
    offset: Natural,
    purpose: Annotated[str, one_of((Growth.CONTINUE, Growth.PROMPT, *TOOLS))] = Growth.CONTINUE,
    about: Text = "",
    unit: Annotated[str, one_of(("word", "line", "stanza"))] = Order.unit,
    count: Annotated[StrictInt, Field(ge=1, le=MAX_COUNT)] = Order.count,
    temperature: Annotated[StrictFloat, Field(ge=0, le=5)] = Order.temperature,
    top_k: Annotated[StrictInt, Field(ge=0, le=100_000)] = Order.top_k,
    top_p: Share = Order.top_p,
    seed: Natural | None = None,
    method: Annotated[str, one_of(METHODS)] = Order.method,
    threshold: Share = Order.threshold,
    context: Annotated[StrictInt, Field(ge=128, le=8192)] = Order.context,
) -> Reply:
    if seed is None:
        seed = secrets.randbelow(1_000_000)
    order = Order(unit, count, temperature, top_k, top_p, seed, method, threshold, context)
    growth = request_growth(asked.loom, asked.user, asked.seen, node, offset, purpose, order, about)
    return {"growth": growth.pk} | ({"focus": growth.node} if purpose == Growth.CONTINUE else {})


def _stop(asked: Asked, /, growth: Natural) -> Reply:
    end_growth.end_growth(asked.growth(growth))
    return {}


def _dismiss(asked: Asked, /, growth: Natural) -> Reply:
    end_growth.dismiss(asked.growth(growth))
    return {}


def _use(asked: Asked, /, growth: Natural, shoot: Natural, node: Natural, offset: Natural) -> Reply:
    key = end_growth.use_shoot(asked.growth(growth), asked.user, asked.seen, shoot, node, offset)
    return {"focus": key}


def _take(asked: Asked, /, node: Natural, offset: Natural, text: Text) -> Reply:
    key = end_growth.take_runner_up(asked.loom, asked.user, asked.seen, node, offset, text)
    return {"focus": key}


def _select(asked: Asked, /, node: Natural) -> Reply:
    Loom.objects.filter(pk=asked.loom.pk).update(selected=node)
    return {}


def _map(asked: Asked, /, path: Keys = ()) -> Reply:
    return {"address": map_path(asked.loom, asked.user, path).get_absolute_url()}


def _publish(
    asked: Asked,
    /,
    form: Annotated[str, one_of(("poem", "walk"))],
    title: Name = "",
    path: Keys = (),
) -> Reply:
    if form == "walk":
        page = publish.publish_walk(asked.loom, asked.user, asked.seen, title.strip()).pk
    else:
        page = publish.publish_poem(asked.loom, asked.user, asked.seen, path, title.strip()).pk
    return {"address": reverse("wagtailadmin_pages:edit", args=[page])}


def _undo(asked: Asked, /) -> Reply:
    return {"focus": change_tree.undo(asked.loom, asked.user, asked.seen)}


def _redo(asked: Asked, /) -> Reply:
    return {"focus": change_tree.undo(asked.loom, asked.user, asked.seen, redo=True)}


VERBS: dict[str, Callable[..., Reply]] = {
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
    "undo": _undo,
    "redo": _redo,
    "grow": _grow,
    "stop": _stop,
    "dismiss": _dismiss,
    "use": _use,
    "take": _take,
    "select": _select,
    "map": _map,
    "publish": _publish,
}
