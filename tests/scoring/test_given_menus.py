import pytest

from scoring.errors import TextError
from scoring.given_menus import check_size, parse_menus


def menu(start=0, end=3, alternatives=("elm",)):
    return {"start": start, "end": end, "alternatives": list(alternatives)}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({}, "must be a list"),
        ([3], "Menu 1 needs a word"),
        ([menu(start="0")], "Menu 1: The start must be a whole number"),
        ([menu(), menu(4, 99)], "Menu 2: The place is 4–99"),
        ([menu(), menu(0, 7)], "overlap"),
        ([menu(1, 3)], "“sh”, which cuts the word “ash”"),
        ([{"word": "elm", "alternatives": ["yew"]}], "not among the text’s words"),
        ([menu(alternatives=[])], "between 1 and"),
        ([menu(alternatives=[None])], "must be a text"),
        ([menu(alternatives=["ash"])], "“ash” twice"),
    ],
)
def test_bad_menus_are_refused_with_the_cause(data, cause):
    with pytest.raises(TextError, match=cause):
        parse_menus(data, "ash and oak")


def test_given_words_do_not_pass_for_the_models():
    (parsed,) = parse_menus([menu()], "ash")
    assert [option["origins"] for option in parsed["options"]] == [["published"], ["given"]]


def test_too_many_readings_are_refused():
    menus = parse_menus([menu(at, at + 1, "bcde") for at in range(0, 12, 2)], "a " * 6)
    check_size(menus[:5])
    with pytest.raises(TextError, match="more than 3,125"):
        check_size(menus)


def test_a_place_may_be_named_by_its_word_or_cut_one_on_request():
    named = {"word": "ash", "occurrence": 2, "alternatives": ["elm"]}
    menus = parse_menus([named, menu(1, 3) | {"cut_words": True}], "Ash and ash")
    assert [(each["start"], each["end"]) for each in menus] == [(1, 3), (8, 11)]
