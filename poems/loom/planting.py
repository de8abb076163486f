"""A model's continuations as nodes."""

from collections.abc import Sequence

from poems.loom.runs import Run
from poems.loom.shaping import write
from poems.loom.tree import Tree
from scoring.authorship import MODEL
from scoring.writing.growing import Shoot, text_of


def plant(
    tree: Tree, parent: int, shoots: Sequence[Shoot], growth: int, model: str, forked: bool
) -> list[int]:
    """Return the new keys. Equal shoots make one node; if `forked`, so does a common prefix."""
    planted = []
    numbers = {text_of(shoot): number for number, shoot in reversed(list(enumerate(shoots)))}
    distinct = sorted(numbers.values())
    pending = [(parent, 0, group) for group in ([distinct] if forked else [[n] for n in distinct])]
    for under, taken, group in pending:
        if not group:
            continue
        tokens = shoots[group[0]]["tokens"]
        shared = taken
        while shared < len(tokens) and all(
            shoots[number]["tokens"][shared : shared + 1] == [tokens[shared]] for number in group
        ):
            shared += 1
        if text := "".join(token["text"] for token in tokens[taken:shared]):
            offset = sum(len(token["text"]) for token in tokens[:taken])
            under = write(
                tree, under, text, (Run(len(text), MODEL, model, growth, group[0], offset),)
            )
            planted.append(under)
        ways: dict[int, list[int]] = {}
        for number in group:
            for token in shoots[number]["tokens"][shared : shared + 1]:
                ways.setdefault(token["id"], []).append(number)
        pending += [(under, shared, way) for way in ways.values()]
    return planted
