import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.passages import cut
from scoring.text import normalise


def words(text):
    return len(text.split())


def texts(text, size):
    return [passage.text for passage in cut(text, words, size, context=3)]


def test_a_short_poem_is_one_passage_that_ends_in_the_marker():
    (passage,) = cut("  a b\n\nc", words, 5)
    assert (passage.text, passage.context, passage.ending) == ("  a b\n\nc", "", None)


def test_cuts_fall_at_stanzas_then_lines_then_sentences_then_words():
    assert texts("a b\nc\n\n  d e\nf", 4) == ["a b\nc", "  d e\nf"]
    assert texts("a b c\nd e f", 4) == ["a b c", "d e f"]
    assert texts("a b c. D e f.", 4) == ["a b c.", "D e f."]
    assert texts("a b c d e f", 4) == ["a b c", "d e f"]


def test_a_word_is_not_cut_at_its_line_end():
    assert texts("a king-\ndom\nb c d", 4) == ["a king-\ndom", "b c d"]


def test_context_is_the_last_whole_lines_that_fit():
    first, second = cut("a b\nc d\n\ne f\ng h", words, 4, context=3)
    assert (first.ending, second.context, second.ending) == ("\n", "c d\n\n", None)


@given(st.text("ab. \n", min_size=1).map(normalise).filter(bool), st.integers(2, 12))
def test_passages_hold_the_whole_text_within_their_limits(text, size):
    passages = list(cut(text, len, size, context=4))
    assert "".join("".join(each.text for each in passages).split()) == "".join(text.split())
    for passage in passages:
        assert passage.text == text[passage.start : passage.end]
        assert len(passage.text) <= size
        assert len(passage.context) <= 4
        assert text[: passage.start].endswith(passage.context)


@pytest.mark.parametrize("unit", ["a", "a ", "a\n"])
def test_cutting_reads_a_text_a_few_times_over_and_not_once_for_each_piece(unit):
    text, read = (unit * 20_000).strip(), []
    passages = list(cut(text, lambda part: read.append(len(part)) or len(part)))
    assert all(180 <= len(each.text) <= 400 for each in passages)
    assert sum(read) < 40 * len(text)


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_an_edit_leaves_distant_passages_as_they_were(between):
    draw = random.Random(0)
    lines = [" ".join(draw.choices("abcdefgh", k=draw.randint(4, 9))) for _ in range(600)]
    before = set(texts(between.join(lines), 100))
    assert len(before) > 40
    for at in range(5, 600, 60):
        edited = texts(between.join([*lines[:at], "one new line of six words", *lines[at:]]), 100)
        assert len(set(edited) - before) <= 4
