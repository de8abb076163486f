import pytest
from hypothesis import given
from hypothesis import strategies as st

from poems.formats.transcriptions import as_left, write_transcription
from poems.variorum.transcription import check, parse, reading
from scoring.errors import TextError
from tests.editions import MARKED, comparable, typed


@pytest.mark.parametrize(
    ("source", "final", "left"),
    [
        ("a [cold / chill] night", "a cold night", "a [cold / chill] night"),
        ("a [sic] night {so}", "a [sic] night {so}", "a [sic] night {so}"),
        ("a [cold/chill] night", "a [cold/chill] night", "a [cold/chill] night"),
        ("a {del: warm} {add: {unclear: cold}} night", "a  cold night", "a cold night"),
        ("{del: O} night {gap: torn}", " night […]", "night […]"),
        (r"\[a / b] \{del: c}", "[a / b] {del: c}", "[a / b] {del: c}"),
        ("{del: [open} [a / {del: b}]", " a", "[a / ]"),
    ],
)
def test_marks_are_read_and_other_brackets_are_literal(source, final, left):
    assert reading(parse(source)[0].nodes) == final
    assert as_left(source) == left


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("one\n\ntwo {del: three\nfour}", "line 2.*“{del:” is not closed"),
        ("{add: " * 13 + "x" + "}" * 13, "12 deep"),
    ],
)
def test_a_broken_mark_is_named_with_its_line(source, message):
    with pytest.raises(TextError, match=message):
        check(source)


@given(st.lists(st.lists(MARKED, min_size=1, max_size=4), min_size=1, max_size=3).flatmap(typed))
def test_what_is_written_back_reads_the_same(source):
    assert comparable(write_transcription(parse(source))) == comparable(source)
