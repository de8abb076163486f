import pytest

from scoring.errors import TextError
from scoring.given_menus import check_size, parse_menus


def menu(start=0, end=3, alternatives=("elm",)):
    return {"start": start, "end": end, "alternatives": list(alternatives)}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({}, "must be a list"),
        ([3], "Menu 1 needs start"),
        ([menu(start="0")], "Menu 1 needs start"),
        ([menu(), menu(4, 99)], "Menu 2 spans 4–99"),
        ([menu(), menu(2, 5)], "overlap"),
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
    menus = parse_menus([menu(at, at + 1, "bcde") for at in range(6)], "aaaaaa")
    check_size(menus[:5])
    with pytest.raises(TextError, match="more than 3,125"):
        check_size(menus)
