"""Save typing. It arrives as splices, so that untouched text keeps its authorship."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from poems.loom import shaping
from poems.loom.actions.change_tree import TYPING, changing
from poems.loom.errors import ConflictError
from poems.loom.models import Loom
from poems.loom.runs import Runs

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


def edit_text(loom: Loom, user: Any, edits: Sequence[Edit]) -> None:
    with changing(loom, user, TYPING) as tree:
        for edit in edits:
            node = tree.nodes.get(edit.key)
            if node and node.text == edit.was:
                for splice in edit.splices:
                    shaping.splice(tree, edit.key, *splice)
            # A node that already has the result is no conflict: the request is a retry.
            elif not node or node.text != edit.result:
                raise ConflictError


def keep_wording(loom: Loom, user: Any, near: Sequence[int], text: str, runs: Runs) -> int:
    """Save conflicting typing as a branch from the first node of `near` that still exists."""
    with changing(loom, user, "new branch") as tree:
        parent = next((key for key in near if key in tree.nodes), None)
        # An alternative to the root node needs an empty root above both.
        return shaping.write(tree, parent or shaping.ending_at(tree, tree.root.key, 0), text, runs)
