"""The real scorer, survey, mapper and decoder on a simulated GPU, against the CPU's results."""

from dataclasses import replace
from itertools import count

import numpy as np
import pytest
import torch

from scoring.engine.core import kernels, transfer
from scoring.engine.core.model import Models, load_masked_model, load_model
from scoring.engine.core.work import finish, metered
from scoring.engine.menus.framing import cut_for, passage_limits
from scoring.engine.menus.survey import Survey
from scoring.engine.menus.table import all_readings, score_table, table_cost
from scoring.engine.stall_map.mapper import Mapper
from scoring.engine.writing import cache_size
from scoring.engine.writing.writer import opening_of, room_for, write
from scoring.given_menus import parse_menus
from scoring.language.form import Form
from scoring.language.lexicon import lexicon_for
from scoring.language.positions import find_positions
from scoring.progress import MemoryStore
from scoring.writing.order import Order
from tests.simulated_gpu import GPU, WrongDeviceError, simulated_gpu

POEM = "Winter keeps a silent house,\n  the water turned to stone,\nand people sleep at home"
WORDS = ["Winter", "silent", "water", "people", "sleep"]


@pytest.fixture
def gpu():
    with simulated_gpu() as simulated:
        yield simulated
    cache_size.budget_on.cache_clear()


def on_both(tiny, name="llama", chunk=None):
    """The model on the CPU and on the GPU."""
    loaded = tiny.load(name), load_model(tiny.folder(name), "cuda")
    assert [type(each.scorer.network) for each in loaded] == [type(loaded[0].scorer.network)] * 2
    return [
        replace(each, scorer=replace(each.scorer, chunk=chunk or each.scorer.chunk))
        for each in loaded
    ]


def table_of(model, words=WORDS):
    others = ["light", "night", "time", "seaside"]
    given = [
        {"start": POEM.index(word), "end": POEM.index(word) + len(word), "alternatives": others}
        for word in words
    ]
    return next(cut_for(model, POEM, passage_limits(model))), parse_menus(given, POEM)


def scores_of(model, words=WORDS):
    return finish(score_table(*table_of(model, words), MemoryStore()))


def test_the_simulation_refuses_a_stray_host_tensor(gpu, tiny):
    _, model = on_both(tiny)
    model.scorer.network._frequencies = model.scorer.network._frequencies.cpu()
    with pytest.raises(WrongDeviceError, match="mul"):
        scores_of(model)
    with pytest.raises(WrongDeviceError, match="array"):
        torch.ones(3, device=GPU).numpy()


@pytest.mark.parametrize(
    ("act", "kind"),
    [
        (lambda values: values.sum().item(), "fetch"),
        (lambda values: bool(values[0] > 0), "fetch"),
        (lambda values: values.tolist(), "fetch"),
        (lambda values: values.cpu().numpy(), "fetch"),
        (lambda values: values[values > 0], "shape"),
        (lambda values: values.nonzero(), "shape"),
        (lambda values: values[[0, 2]], "upload"),
        (lambda values: values + torch.ones(3).to(GPU), "upload"),
        (lambda values: values + torch.tensor([1, 2, 3], device=GPU), "upload"),
    ],
)
def test_the_simulation_counts_each_kind_of_wait(gpu, act, kind):
    act(torch.arange(3, device=GPU) * 2)
    assert gpu.waits == {kind: 1}


def test_a_full_table_waits_at_most_ten_times_and_uploads_no_mask(gpu, tiny):
    on_cpu, model = on_both(tiny, chunk=512)
    framed, menus = table_of(model)
    nodes = table_cost(framed, menus)
    assert (len(all_readings(menus)), nodes > 20 * 512) == (3125, True)
    gpu.reset()
    scores = scores_of(model)
    assert gpu.waits.total() <= 10
    assert gpu.bytes["upload"] < 64 * nodes
    assert scores == pytest.approx(scores_of(on_cpu), abs=0.002)


@pytest.mark.parametrize("name", ["bfloat16", "gpt2", "gemma3", "alibi"])
def test_every_way_of_running_a_model_gives_the_cpus_scores(gpu, tiny, name, monkeypatch):
    monkeypatch.setattr(kernels, "splits_faster", lambda *_: True)
    on_cpu, model = on_both(tiny, name, chunk=64)
    assert scores_of(model, WORDS[:2]) == pytest.approx(scores_of(on_cpu, WORDS[:2]), abs=0.002)


def test_a_cpu_stores_scores_after_each_chunk_and_a_slow_gpu_is_not_run_ahead_of(
    gpu, tiny, monkeypatch
):
    def stores(model):
        store, step, when = MemoryStore(), 0, []
        store.add_scores = lambda *_: when.append(step)
        for _ in score_table(*table_of(model, WORDS[1:]), store):
            step += 1
        return np.diff(when).tolist()

    on_cpu, model = on_both(tiny, chunk=256)
    assert max(stores(on_cpu)) == 1
    finish(table_of(model)[0].trunk())
    monkeypatch.setattr(transfer, "monotonic", count(step=4).__next__)  # Each wait takes 4 s.
    model.scorer.room.lead.tokens = 2048
    first, *rest = stores(model)
    assert (first, max(rest)) == (8, 1)


def test_a_lead_that_was_cut_grows_again_up_to_a_limit():
    lead = transfer.Lead(GPU)
    lead.adjust(4096, waited=1000)
    assert lead.tokens < 16
    for _ in range(30):
        lead.adjust(max(lead.tokens, 256), waited=0.01)
    assert lead.tokens == transfer._LONGEST_LEAD


def test_a_survey_takes_all_its_words_together_and_fetches_no_vocabulary_to_spell(gpu, tiny):
    lexicon = lexicon_for("en")
    positions = find_positions(POEM, lexicon)

    def survey(model, masked):
        asking = Survey(table_of(model)[0], lexicon, Form(""), masked)
        finish(asking.prepare())
        gpu.reset()
        found, cost = finish(metered(asking.candidates(positions)))
        return [[each["text"] for each in candidates] for candidates in found], cost

    on_cpu, model = on_both(tiny)
    assert survey(on_cpu, tiny.masked) == survey(
        model, load_masked_model(tiny.masked_folder, "cuda")
    )
    # Three passes of the masked model, two look-ups of meanings, five of the speller, and glimpses.
    assert len(positions) > 8
    assert gpu.waits.total() <= 3 * 3 + 2 * 2 + 5 * 2 + 1 + 2
    # Three rows a word are the masked model's. A speller's whole rows would be ten more at least.
    assert gpu.bytes["fetch"] < 6 * len(positions) * 4 * len(model.codec.pieces)


def test_a_stall_map_waits_a_few_times_and_is_the_cpus(gpu, tiny):
    def mapped(target, draft):
        gpu.reset()
        section = finish(Mapper(f"{POEM}\n" * 30, Models(target, draft)).section_at(0))
        tokens = [[each.surprisal, each.entropy] for each in section.tokens["target"]]
        return np.array(tokens + [[each.draft, each.acceptance] for each in section.pieces])

    expected, found = map(mapped, on_both(tiny), on_both(tiny, "gpt2"))
    assert len(found) > 1000
    assert gpu.waits.total() <= 14
    np.testing.assert_allclose(found, expected, atol=0.002)


@pytest.mark.parametrize(("method", "passes"), [("plain", 1), ("speculative", 3), ("adaptive", 1)])
def test_decoding_waits_twice_a_pass_and_writes_what_the_cpu_does(gpu, tiny, method, passes):
    def written(target, draft):
        gpu.reset()
        order, shoots = Order(unit="word", count=3, method=method), []
        opening = opening_of(target.codec, "Write a poem.", POEM)
        steps = len(list(write(Models(target, draft), order, opening, (), shoots)))
        return [[token["id"] for token in shoot["tokens"]] for shoot in shoots], steps

    expected, (found, steps) = map(written, on_both(tiny), on_both(tiny, "gpt2"))
    assert (found, steps) == expected
    assert 0 < gpu.waits.total() <= 2 * passes * steps


def test_the_looms_cache_stays_within_its_budget_from_one_request_to_the_next(
    gpu, tiny, monkeypatch
):
    _, model = on_both(tiny, chunk=32)
    budget = 2 * 1400 * cache_size.bytes_of_a_token(model)
    monkeypatch.setattr(cache_size, "free_memory", lambda _: 2 * budget)
    models, order = Models(model, model), Order(count=4, method="plain", context=4000)
    room = room_for(models, order)
    assert 800 < room < 1400
    network, before, caches = model.scorer.network, gpu.held, []
    extend = network.extend

    def watched(*given):
        result = extend(*given)  # The old cache and the new are both alive here.
        caches.append(gpu.held - before)
        return result

    monkeypatch.setattr(network, "extend", watched)
    for length in (room - 300, room):
        opening = opening_of(model.codec, "Write a poem.", "the" + " the" * (length - 1))
        list(write(models, order, opening, (), []))
    assert budget / 2 < max(caches) <= budget


def test_only_a_small_matrix_with_few_rows_is_widened_and_either_way_is_exact(gpu, monkeypatch):
    splits, split = [], kernels.split_product
    monkeypatch.setattr(kernels, "split_product", lambda *given: splits.append(1) or split(*given))
    for rows, size, is_split in [(4, 576, False), (512, 576, True), (4, 2048, True)]:
        splits.clear()
        inputs, weight = torch.randn(rows, size), torch.randn(size, size).bfloat16()
        product = kernels.Linear([weight.to(GPU)])(inputs.to(GPU)).cpu()
        assert bool(splits) == is_split
        torch.testing.assert_close(product, inputs @ weight.float().T, atol=2e-3, rtol=0)
