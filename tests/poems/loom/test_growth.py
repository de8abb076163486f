import pytest

from poems.loom.actions.request_growth import MOST_AT_ONCE
from poems.loom.models import Growth, Loom
from poems.models import Job, SiteSettings, StallMap, TextMap, Withdrawal
from poems.worker.claims import sign_off
from poems.worker.runner import Runner
from scoring.language.words import find_words
from scoring.writing.growing import text_of
from tests.pages import edit, make_poem, run_jobs
from tests.poems.loom.trees import Tab, stretches

END = {"node": 4, "offset": 13}


def grow(tab, runner, **fields):
    number = tab.do("grow", **END | {"seed": 1, "count": 3, "unit": "word"} | fields)["growth"]
    run_jobs(runner)
    tab.look()
    return Growth.objects.get(pk=number)


def below(tab, key):
    return [node.text for node in tab.tree.families()[key]]


def test_continuations_become_the_models_nodes_and_a_seed_repeats_them(tab, runner, tiny):
    growth = grow(tab, runner)
    first = below(tab, 4)
    assert first == [text_of(shoot) for shoot in growth.shoots]
    assert {(run.by, run.model) for run in tab.tree[5].runs} == {("model", tiny.load().name)}
    assert growth.prompt["text"].endswith("assistant\nThe tide\ngoes out\nand forgets.\n")
    assert (Job.objects.count(), tab.look()["growths"]) == (0, [])
    tab.do("undo")
    grow(tab, runner)
    assert below(tab, 4) == first
    grow(tab, runner, seed=2)
    assert below(tab, 4)[3:] != first


def test_growing_in_mid_node_splits_it_and_prompts_only_what_is_before(tab, runner):
    growth = grow(tab, runner, node=2, offset=4)
    assert growth.prompt["text"].endswith("The tide\ngoes")
    assert below(tab, growth.node)[0] == " out\n"
    assert len(below(tab, growth.node)) == 4


def test_text_shows_as_it_comes_another_worker_goes_on_and_cancelling_keeps_it(tab, runner, tiny):
    number = tab.do("grow", **END, count=2, unit="stanza", seed=3)["growth"]
    assert tab.look()["growths"][0]["status"] == "No worker is running"
    seen = []
    for worker in [runner] * 4 + [Runner("other", tiny.pair())] * 4:
        worker.run_slice(0)
        sign_off("test")
        seen.append("".join(tab.look()["growths"][0]["texts"][:1]))
    assert all(seen[-1].startswith(text) for text in seen)
    assert len(set(seen)) > 4
    tab.do("stop", growth=number)
    assert not runner.run_slice()
    assert below(tab, 4)[0] == seen[-1]


def test_a_writer_goes_before_a_poem_that_is_being_scored(tab, runner):
    make_poem()
    runner.run_slice(0)
    tab.do("grow", **END, unit="word")
    while Growth.objects.get().is_open:
        assert runner.run_slice()
    assert Job.objects.values_list("kind", "turn").get() == ("scoring", 1)


def test_adaptive_branching_makes_a_subtree_whose_paths_are_its_continuations(tab, runner):
    growth = grow(tab, runner, method="adaptive", count=7, threshold=0.9, unit="line")
    tree, families = tab.tree, tab.tree.families()
    leaves = [node for node in tree.subtree(4) if not families[node.key]]
    assert len(families[4]) == 3
    paths = ["".join(node.text for node in tree.ancestry(leaf.key)[3:]) for leaf in leaves]
    assert sorted(paths) == sorted(map(text_of, growth.shoots))
    for node in tree.subtree(4)[1:]:
        (run,) = node.runs
        assert text_of(growth.shoots[run.shoot])[run.offset :].startswith(node.text)


def test_a_runner_up_is_still_there_after_an_edit_and_has_runners_up_of_its_own(tab, runner):
    first, second, *_ = grow(tab, runner, unit="line", count=1).shoots[0]["tokens"]
    tab.do("edit", **tab.typing(5, 0, 0, "oh"))
    offset, other = 2 + len(first["text"]), second["others"][0][0]
    assert "did not consider" in tab.refused("take", node=5, offset=offset, text="my own word")
    taken = tab.do("take", node=5, offset=offset, text=other)["focus"]
    assert stretches(tab.tree, taken)[-3:] == [
        ("oh", "person"),
        (first["text"], "model"),
        (other, "model"),
    ]
    back = tab.do("take", node=taken, offset=0, text=second["text"])["focus"]
    assert tab.tree[back].parent == tab.tree[taken].parent == tab.tree[5].parent


def test_speculation_keeps_its_trace(tab, runner, log_in):
    growth = grow(tab, runner, method="speculative")
    (sent,) = tab.client.get(f"{tab.address}growths/?ids={growth.pk},x").json()["growths"]
    assert sent["shoots"][0]["tokens"][0]["verdict"] == "accepted"
    other = Tab(log_in("Editors"))
    assert other.client.get(f"{other.address}growths/?ids={growth.pk}").json() == {"growths": []}


def test_the_prompt_has_the_memory_of_the_primary_ancestry_and_no_notes(tab, runner):
    for node, kind, text in [
        (1, "memory", "ALL"),
        (2, "memory", "EBB"),
        (3, "memory", "FLOOD"),
        (1, "note", "MINE"),
    ]:
        tab.do("note", node=node, kind=kind, text=text)
    tab.do("link", node=3, to=4)
    growth = grow(tab, runner, purpose="prompt")
    assert [word in growth.prompt["text"] for word in ("ALL", "EBB", "FLOOD", "MINE")] == [
        True,
        True,
        False,
        False,
    ]
    assert (growth.shoots, below(tab, 4)) == ([], [])


def test_a_tool_uses_the_looms_own_prompt_and_its_answer_stays_the_models(tab, runner):
    Loom.objects.update(tools={"summary": "Boil down {text}, please."})
    growth = grow(tab, runner, purpose="summary", about="goes out")
    assert "Boil down goes out, please." in growth.prompt["text"]
    assert below(tab, 4) == []
    (answer,) = tab.look()["growths"][0]["texts"]
    used = tab.do("use", growth=growth.pk, shoot=0, **END)["focus"]
    assert stretches(tab.tree, used)[-1] == (answer, "model")
    assert tab.do("dismiss", growth=growth.pk)["news"]["growths"] == []


def test_continuations_whose_place_has_gone_wait_for_the_writer(tab, runner):
    tab.do("grow", **END, unit="word", count=2)
    tab.do("delete", node=4)
    run_jobs(runner)
    (waiting,) = tab.look()["growths"]
    assert "could not be added" in waiting["status"]
    assert all(waiting["texts"])


def test_the_sites_blocked_words_are_not_written(tab, runner):
    def words():
        (shoot,) = grow(tab, runner, unit="line", count=1, temperature=0).shoots
        return {word.text.lower() for word in find_words(text_of(shoot)) if word.text.isalpha()}

    blocked = words()
    SiteSettings.objects.update(blocked_words=" ".join(blocked))
    assert blocked
    assert not blocked & words()


def test_a_later_veto_reaches_the_runners_up_and_the_next_growth(tab, runner):
    Loom.objects.update(source=(page := make_poem()))
    growth = grow(tab, runner, unit="line", count=1, temperature=0)
    tokens = growth.shoots[0]["tokens"]
    at, other = next(
        (at, text)
        for at, token in enumerate(tokens)
        for text, *_ in token["others"]
        if text[0] == " " and text[1:].isalpha()
    )
    written = {word.text.lower() for word in find_words(text_of(growth.shoots[0]))}
    for word in {other.strip().lower(), *written}:
        Withdrawal.objects.create(page=page, word="rain", option=word)
    (shown,) = tab.client.get(f"{tab.address}growths/?ids={growth.pk}").json()["growths"]
    assert other not in [text for text, *_ in shown["shoots"][0]["tokens"][at]["others"]]
    point = {"node": tab.tree.last_key, "offset": sum(len(each["text"]) for each in tokens[:at])}
    assert "vetoed" in tab.refused("take", text=other, **point)
    (shoot,) = grow(tab, runner, unit="line", count=1, temperature=0).shoots
    assert written
    assert not written & {word.text.lower() for word in find_words(text_of(shoot))}


def test_a_failure_and_a_full_queue_are_told(tab, runner):
    Loom.objects.update(brief="word " * 700)
    grow(tab, runner)
    assert "Shorten it" in tab.look()["growths"][0]["status"]
    for _ in range(MOST_AT_ONCE):
        tab.do("grow", **END)
    assert "requests waiting" in tab.refused("grow", **END)


@pytest.mark.parametrize("publish", [True, False])
def test_a_poets_later_refusal_closes_the_loom_to_the_model(tab, publish):
    page = make_poem()
    Loom.objects.update(source=page)
    edit(page, publish, consent="refused")
    assert "poet has declined" in tab.refused("grow", **END)
    assert "poet has declined" in tab.refused("map", path=[1])


def test_a_path_has_a_stall_map_of_everyones_words(tab, runner):
    address = tab.do("map", path=[1, 3])["address"]
    run_jobs(runner)
    assert TextMap.objects.get(owner=tab.client.user).text == "The tide\ncomes in"
    assert StallMap.objects.count() == 1
    assert "comes" in tab.client.get(address).text
