"""Save typing. It arrives as splices, so that untouched text keeps its authorship."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from django.db import transaction
from pydantic import Field

from poems.loom import shaping
from poems.loom.actions.change_tree import TYPING, changing
from poems.loom.errors import ConflictError
from poems.loom.fields import Entries, Text, Whole
from poems.loom.models import Loom
from poems.loom.runs import Runs, covering
from scoring.authorship import PERSON

_REMEMBERED = 200
"""Edits to one node. A tab that is further behind than that compares the texts instead."""


@dataclass(frozen=True)
class Splice:
    start: Whole
    end: Whole
    text: Text
    runs: Runs = ()


@dataclass(frozen=True)
class Edit:
    node: Whole
    was: Text
    """The node's text as the writer found it."""
    splices: Annotated[Entries[Splice], Field(max_length=5000)]


@transaction.atomic
def edit_text(loom: Loom, user: Any, edits: Sequence[Edit], name: str = "") -> None:
    """`name` is the same each time that a tab sends this typing, so that it is saved only once."""
    with changing(loom, user, TYPING) as tree:
        stored = list(loom.nodes.filter(key__in=[edit.node for edit in edits]).defer("record"))
        if name and any(each["id"] == name for node in stored for each in node.typing):
            return
        typed: dict[int, list[tuple[int, int, int]]] = {}
        for edit in edits:
            node = tree.nodes.get(edit.node)
            if not node or node.text != edit.was:
                raise ConflictError
            for each in edit.splices:
                runs = covering(each.runs, len(each.text), PERSON)
                shaping.splice(tree, node.key, each.start, each.end, each.text, runs)
                typed.setdefault(node.key, []).append((each.start, each.end, len(each.text)))
    for row in stored:
        entry = {"id": name, "before": row.version, "after": loom.version}
        log = [*row.typing, entry | {"splices": typed.get(row.key, [])}][-_REMEMBERED:]
        loom.nodes.filter(pk=row.pk, version__gt=row.version).update(typing=log)


def keep_wording(loom: Loom, user: Any, near: Sequence[int], text: str, runs: Runs) -> int:
    """Save conflicting typing as a branch from the first node of `near` that still exists."""
    with changing(loom, user, "new branch") as tree:
        parent = next((key for key in near if key in tree.nodes), None)
        # An alternative to the root node needs an empty root above both.
        return shaping.write(tree, parent or shaping.ending_at(tree, tree.root.key, 0), text, runs)
