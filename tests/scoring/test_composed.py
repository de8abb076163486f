import pytest

from scoring.anchors import anchor_at, locate
from scoring.composed import Resolution, check_brackets, find_brackets
from scoring.errors import TextError
from scoring.language.words import find_words


def test_only_a_bracket_with_a_spaced_slash_is_a_menu():
    text = "[sic] [and/or] [salt / wood smoke / snow] [an aside\nover lines]"
    check_brackets(text)
    (menu,) = find_brackets(text)
    assert [option["text"] for option in menu["options"]] == ["salt", "wood smoke", "snow"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("[salt / snow", "not closed"),
        ("[salt", "not closed"),
        ("[salt / \nsnow]", "not closed"),
        ("[salt / [ash / elm]]", "not closed"),
        ("[salt /  / snow]", "empty"),
        ("[salt / salt]", "twice"),
        ("[" + " / ".join(map(str, range(31))) + "]", "more than 30"),
    ],
)
def test_a_faulty_bracket_is_named_by_its_line(line, cause):
    with pytest.raises(TextError, match=f"line 3 .*{cause}"):
        check_brackets(f"[a / b]\n\nthe {line}")


def test_a_model_sees_first_options_and_offsets_find_their_way_back():
    text = "[salt / snow][y / ish] on the [gate / wall]"
    seen = Resolution(text, composed=True)
    assert seen.text == "salty on the gate"
    assert [seen.text[menu["start"] : menu["end"]] for menu in seen.menus] == ["salt", "y", "gate"]
    assert [seen.published(menu) for menu in seen.menus] == find_brackets(text)
    assert Resolution(text, composed=False).text == text


@pytest.mark.parametrize(
    "edited",
    [
        "one\nrain, rain falls\ntwo\nrain, @rain falls\nthree",
        "new rain\n\none\nrain, rain falls\ntwo\nrain, @rain falls\nthree",
        "zero\nrain, rain falls\none\nrain, rain falls\ntwo\nrain, @rain falls\nthree",
        "two\nrain, @rain falls\nthree",
        "one\nrain, rain falls\ntwo\nrain, @rain falls hard\nthree",
        "one\ntwo\nthree",
    ],
)
def test_an_anchor_follows_its_word(edited):
    text = "one\nrain, rain falls\ntwo\nrain, rain falls\nthree"
    anchor = anchor_at(text, [word for word in find_words(text) if word.text == "rain"][3])
    assert locate(anchor, edited.replace("@", "")) == (edited.index("@") if "@" in edited else None)
