from dataclasses import replace

import pytest

from poems.variorum.checks import annotation_faults, witness_faults
from poems.variorum.edition import Annotation, Particulars, Witness
from poems.variorum.following import corrections_for, followed
from scoring.markup import parse
from tests.editions import edition_of
from tests.poems.variorum.test_collation import FOUR, apparatus

ONE, TWO, THREE, LAST = FOUR.split("\n")
SCRAP = Witness(
    "F", "Nothing alike\nThree if it rains", extent="2-3", corrections="1 = 2\n3 when] if"
)
ABOUT = Particulars(witnesses=(SCRAP,), annotations=(Annotation(3, "Wet."),), line_numbers="5-8")


def after(*lines):
    return followed(ABOUT, parse(FOUR), parse("\n".join(lines)))


@pytest.mark.parametrize(
    ("lines", "extent", "corrections", "note", "numbers"),
    [
        (["New", ONE, TWO, THREE, LAST], "3-4", "1 = 3\n4 when] if", 4, "0a, 5-8"),
        ([ONE, TWO, "New", THREE, LAST], "2-4", "1 = 2\n4 when] if", 4, "5-6, 6a, 7-8"),
        ([ONE, TWO, THREE, "New", LAST], "2-3", "1 = 2\n3 when] if", 3, "5-7, 7a, 8"),
        ([THREE, LAST], "1", "1 = none\n1 when] if", 1, "7-8"),
        ([THREE, ONE, TWO, LAST], "1, 3", "1 = 3\n1 when] if", 1, "7, 5-6, 8"),
        ([ONE, "Two for", "a stone", THREE, LAST], "2-4", "1 = 2\n4 when] if", 4, "5-6, 6a, 7-8"),
        ([f"{ONE} {TWO}", THREE, LAST], "1-2", "1 = 1\n2 when] if", 2, "5, 7-8"),
        ([ONE, "Wholly rewritten", THREE, LAST], "2-3", "1 = 2\n3 when] if", 3, "5-8"),
    ],
)
def test_numbers_follow_their_lines(lines, extent, corrections, note, numbers):
    about = after(*lines)
    assert about.witnesses == (replace(SCRAP, extent=extent, corrections=corrections),)
    assert (about.annotations[0].line, about.line_numbers) == (note, numbers)


def test_a_line_taken_from_a_fragment_joins_its_extent():
    about = Particulars(witnesses=(Witness("F", f"{TWO}\nAnd a new one", extent="2"),))
    edited = parse(FOUR.replace(TWO, f"{TWO}\nAnd a new one"))
    assert followed(about, parse(FOUR), edited).witnesses[0].extent == "2-3"


def test_what_has_lost_its_line_stops_the_publishing_and_says_nothing_false():
    about, text = after(ONE, LAST), f"{ONE}\n{LAST}"
    faults = dict(witness_faults(about.witnesses[0], parse(text), []))
    faults |= dict(annotation_faults(about.annotations[0], parse(text)))
    assert {field: "been removed" in said for field, said in faults.items()} == dict.fromkeys(
        ["extent", "corrections", "line"], True
    )
    entries = apparatus(edition_of(text, *about.witnesses, annotations=about.annotations))
    assert entries == ["1 adds at the start: Nothing alike / Three if it rains F"]


def test_corrections_follow_the_witnesss_own_lines():
    assert corrections_for(SCRAP, f"A title\n{SCRAP.transcription}") == "2 = 2\n3 when] if"


@pytest.mark.parametrize(
    ("line", "column", "fault"),
    [
        ("a heron on a pool", 0, "“in” is not in line 2."),
        ("a heron standing on a pool", 0, "“in” is only part of a word in line 2."),
        ("a heron standing in a pool", 0, None),
        ("a heron standing on a pool", 13, None),
    ],
)
def test_a_conjecture_whose_word_is_gone_does_not_settle_on_another(line, column, fault):
    conjecture = Annotation(2, "by", "conjecture", lemma="in", column=column)
    faults = dict(annotation_faults(conjecture, parse(f"rain in the reeds\n{line}")))
    assert faults.get("lemma") == fault
