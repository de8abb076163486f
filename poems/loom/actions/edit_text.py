"""Save typing. It arrives as splices, so that untouched text keeps its authorship."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from poems.loom import shaping
from poems.loom.actions.change_tree import TYPING, changing
from poems.loom.errors import ConflictError
from poems.loom.fields import Entries, Natural, Text
from poems.loom.models import Loom
from poems.loom.runs import GivenRuns, Runs, covering
from scoring.authorship import PERSON


@dataclass(frozen=True)
class Splice:
    """`text` replaces the characters from `start` to `end`."""

    start: Natural
    end: Natural
    text: Text
    runs: GivenRuns = ()


@dataclass(frozen=True)
class Edit:
    node: Natural
    was: Text
    """The node's text as the writer found it."""
    splices: Annotated[Entries[Splice], Field(max_length=5000)] = ()

    @property
    def result(self) -> str:
        text = self.was
        for splice in self.splices:
            text = text[: splice.start] + splice.text + text[splice.end :]
        return text


def edit_text(loom: Loom, user: Any, edits: Sequence[Edit]) -> None:
    with changing(loom, user, TYPING) as tree:
        for edit in edits:
            node = tree.nodes.get(edit.node)
            if node and node.text == edit.was:
                for splice in edit.splices:
                    runs = covering(splice.runs, len(splice.text), PERSON)
                    shaping.splice(tree, edit.node, splice.start, splice.end, splice.text, runs)
            # A node that already has the result is no conflict: the request is a retry.
            elif not node or node.text != edit.result:
                raise ConflictError


def keep_wording(loom: Loom, user: Any, near: Sequence[int], text: str, runs: Runs) -> int:
    """Save conflicting typing as a branch from the first node of `near` that still exists."""
    with changing(loom, user, "new branch") as tree:
        parent = next((key for key in near if key in tree.nodes), None)
        # An alternative to the root node needs an empty root above both.
        return shaping.write(tree, parent or shaping.ending_at(tree, tree.root.key, 0), text, runs)
