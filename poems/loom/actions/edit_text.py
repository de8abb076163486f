"""Save typing. It arrives as splices, so that untouched text keeps its authorship."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from poems.loom import shaping
from poems.loom.actions.change_tree import TYPING, changing
from poems.loom.errors import ConflictError
from poems.loom.models import Loom
from poems.loom.runs import Runs

_REMEMBERED = 200
"""Edits to one node. A tab that is further behind than that compares the texts instead."""

Splice = tuple[int, int, str, Runs]
"""Where it starts and ends, and the text and runs that go there."""


@dataclass(frozen=True)
class Edit:
    key: int
    was: str
    """The node's text as the writer found it."""
    splices: Sequence[Splice]

    @property
    def result(self) -> str:
        text = self.was
        for start, end, put, _ in self.splices:
            text = text[:start] + put + text[end:]
        return text


@transaction.atomic
def edit_text(loom: Loom, user: Any, edits: Sequence[Edit], name: str = "") -> None:
    """`name` is the same each time that a tab sends this typing, so that it is saved only once."""
    with changing(loom, user, TYPING) as tree:
        stored = list(loom.nodes.filter(key__in=[edit.key for edit in edits]).defer("record"))
        if name and any(each["id"] == name for node in stored for each in node.typing):
            return
        typed: dict[int, list[tuple[int, int, int]]] = {}
        for edit in edits:
            node = tree.nodes.get(edit.key)
            if node and node.text == edit.was:
                for start, end, text, runs in edit.splices:
                    shaping.splice(tree, edit.key, start, end, text, runs)
                    typed.setdefault(edit.key, []).append((start, end, len(text)))
            # Without a name, a node that already has the result is taken for a retry.
            elif name or not node or node.text != edit.result:
                raise ConflictError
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
