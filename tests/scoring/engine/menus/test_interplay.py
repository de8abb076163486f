from itertools import combinations

import pytest

from scoring.engine.core.work import finish
from scoring.engine.menus.framing import cut_for, passage_limits
from scoring.engine.menus.interplay import Interplay
from scoring.language.words import find_words
from scoring.progress import MemoryStore

TEXT = "tide knives harbour heron latch"
STARTS = {word.text: word.start for word in find_words(TEXT)}


@pytest.fixture
def ranked(tiny):
    """Ranks the words with scores that add up, but for the pair that is given."""
    (framed,) = cut_for(tiny.load(), TEXT, passage_limits(tiny.load()))
    words = find_words(TEXT)

    def rank(entropy=(), surprise=(), pair=(), pinned=""):
        store = MemoryStore()
        for count in range(3):
            for changed in combinations(words, count):
                name = framed.name([(word.start, word.end, "x") for word in changed])
                extra = 4 * (tuple(word.text for word in changed) == pair)
                store.add_scores(framed.key, {name: extra - count})
        menus = [
            {"start": w.start, "end": w.end, "entropy": 0.8 + 0.2 * (w.text in entropy)}
            | ({"pinned": True} if w.text == pinned else {})
            for w in words
        ]
        surprises = {start: 12.0 if word in surprise else 5.0 for word, start in STARTS.items()}
        interplay = Interplay(framed, menus, surprises, dict.fromkeys(STARTS.values(), "x"))
        return [TEXT[menu["start"] : menu["end"]] for menu in finish(interplay.ranked(store))]

    return rank


def test_a_surprising_word_goes_before_one_that_is_a_little_more_open(ranked):
    assert ranked(entropy=["harbour"], surprise=["latch"])[:2] == ["latch", "harbour"]


def test_words_that_move_each_other_go_together(ranked):
    assert ranked(entropy=["harbour"], pair=("knives", "latch"))[:2] == ["knives", "latch"]


def test_a_pinned_word_leads_and_brings_its_partner(ranked):
    assert ranked(surprise=["tide"], pair=("heron", "latch"), pinned="latch")[:2] == [
        "latch",
        "heron",
    ]
