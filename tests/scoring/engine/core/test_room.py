"""Memory that runs out, at every allocation that torch makes in turn."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from scoring.engine.core.model import Models
from scoring.engine.core.room import Room
from scoring.engine.core.transfer import Lead
from scoring.engine.core.work import finish
from scoring.engine.stall_map.mapper import Mapper
from scoring.engine.writing.lookahead import Lookahead
from scoring.errors import ModelError

SEQUENCES = [[*range(10, 22), branch, *range(30, 48)] for branch in (7, 8, 9)]


class RunningOut(TorchDispatchMode):
    def __init__(self, at=None):
        super().__init__()
        self.at, self.allocations = at, 0

    def __torch_dispatch__(self, operation, types, arguments=(), options=None):
        if not (operation.is_view or operation._schema.is_mutable):
            self.allocations += 1
            if self.allocations == self.at:
                raise torch.OutOfMemoryError("injected")
        return operation(*arguments, **options or {})


def scoring(model, _):
    reported = []
    trunk = finish(model.scorer.scored_trunk(SEQUENCES[0][:5]))
    work = model.scorer.score(SEQUENCES, [1] * 3, trunk, lambda rows, _: reported.extend(rows))
    return [*finish(work), *sorted(reported)]


def running_ahead(model, masked):
    """As on a GPU, where several chunks' results wait on the device."""
    model.scorer.room.lead = Lead(torch.device("cuda"))
    return [*scoring(model, masked), *predicting(model, masked).ravel()]


def predicting(model, _):
    trunk = finish(model.scorer.trunk(SEQUENCES[0][:5]))
    return finish(model.scorer.predict(SEQUENCES, trunk, last=20))[..., :5]


def mapping(model, _):
    section = finish(
        Mapper("the rain is on the way to the sea", Models(model, model)).section_at(0)
    )
    figures = [[piece.draft, piece.acceptance] for piece in section.pieces]
    return figures + [[token.surprisal, token.start] for token in section.tokens["draft"]]


def writing(model, _):
    lookahead = Lookahead(model, SEQUENCES[0][:20])
    finish(lookahead.read_prompt())
    return np.hstack([lookahead([[7], [8]], 1), lookahead([[7, 9], [8, 5]], 2)])[..., :5]


def filling(_, masked):
    return np.log(finish(masked.fill([("the", " falls"), ("a long way", "")]))[:, :5])


@pytest.mark.parametrize(
    ("name", "use", "stride"),
    [
        *(("llama", use, 1) for use in (scoring, predicting, mapping, writing, filling)),
        ("llama", running_ahead, 3),
        *(("gemma3", use, 23) for use in (predicting, writing)),
        *(("alibi", use, 11) for use in (scoring, predicting, mapping, writing)),
    ],
)
def test_running_out_at_any_allocation_changes_no_result(tiny, name, use, stride):
    model, masked = tiny.load(name), tiny.masked

    def run(memory):
        masked._room = Room(1024, model.scorer.device)
        fresh = replace(model, scorer=replace(model.scorer, chunk=48))
        with memory:
            return np.array(use(fresh, masked))

    expected = run(plenty := RunningOut())
    assert plenty.allocations > 20
    for at in range(1, plenty.allocations + 1, stride):
        np.testing.assert_allclose(run(RunningOut(at)), expected, atol=1e-3, err_msg=str(at))


def test_steps_shrink_to_fit_grow_back_and_are_counted_once():
    room, taken = Room(512, torch.device("cpu")), []

    def step(start, stop):
        if start < 1000 and stop - start > 70:
            raise RuntimeError("MPS backend out of memory")
        taken.append((start, stop))

    assert sum(room.in_steps(20_000, step)) == 20_000
    assert [start for start, _ in taken[1:]] == [stop for _, stop in taken[:-1]]
    assert (taken[0], room.tokens) == ((0, 64), 512)


def test_a_device_with_no_room_at_all_is_named_and_other_errors_pass():
    room = Room(512, torch.device("cpu"))

    def failing(error):
        def step(start, stop):
            raise error

        return room.in_steps(1000, step)

    with pytest.raises(ModelError, match="out of memory"):
        finish(failing(torch.OutOfMemoryError()))
    assert room.tokens == 512
    with pytest.raises(RuntimeError, match="illegal"):
        finish(failing(RuntimeError("an illegal memory access")))
