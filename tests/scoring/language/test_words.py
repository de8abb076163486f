import pytest

from scoring.errors import TextError
from scoring.language.english import begins_with_vowel_sound
from scoring.language.guess import guess_language
from scoring.language.lexicon import lexicon_for
from scoring.language.positions import find_positions
from scoring.language.words import find_words, fold, written_like
from scoring.stall_map.word_ends import find_segments
from tests import corpus


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("o'er the learn’d", ["o'er", "the", "learn’d"]),
        ("'Tis so, ’twas", ["'Tis", "so", "’twas"]),
        ("dapple-dawn-drawn", ["dapple-dawn-drawn"]),
        ("king-\n   dom of", ["king-\n   dom", "of"]),
        ("Márgarét", ["Márgarét"]),
        ("bird,--the hope--a", ["bird", "the", "hope", "a"]),
        ("sea\u2060—sky fare\u2060well", ["sea", "sky", "fare\u2060well"]),
        ("wait -\nand--\nsee", ["wait", "and", "see"]),
        ("'Come buy' she said", ["Come", "buy", "she", "said"]),
        ("‘Go,’ makin' the boys' bed", ["Go", "makin'", "the", "boys'", "bed"]),
        ("in 1,862", ["in", "1,862"]),
        ("春眠，", ["春", "眠"]),
        ("הַיּוֹם הָלַךְ", ["הַיּוֹם", "הָלַךְ"]),
        ("?! -- …", []),
    ],
)
def test_what_a_word_is(text, words):
    assert [word.text for word in find_words(text)] == words


def test_a_word_folds_across_a_line_end():
    assert fold("King-\n  dom’s") == "kingdom's"


@pytest.mark.parametrize(
    ("original", "written"),
    [
        ("rose", "ash"),
        ("Rose", "Ash"),
        ("ROSE", "ASH"),
        ("O", "Ash"),
        ("Death’s", "Ash’s"),
        ("day's", "ash's"),
    ],
)
def test_case_and_apostrophe_follow_the_original(original, written):
    assert written_like(find_words(original)[0], "ash") == written


def opened(text, **options):
    return [position.word.text for position in find_positions(text, lexicon_for("en"), **options)]


def test_function_words_names_and_numbers_stay_closed():
    text = "Lenore, thou hast twenty-one roses o'er Annabel Lee,\nand 3 can't wake the Falcon or the king-\ndom"
    assert opened(text) == ["roses", "wake", "Falcon"]


def test_a_pin_opens_any_word():
    assert opened("the rose of Lenore", pins=[0, 12]) == ["the", "rose", "Lenore"]


@pytest.mark.parametrize(
    ("text", "word", "refused", "admitted"),
    [
        (
            "the stone fell",
            "stone",
            ["umb", "____", "ston", "the", "paris", "stones", "fell"],
            "leaf",
        ),
        ("a stone", "stone", ["apple", "hour", "heir"], "unicorn"),
        ("an apple", "apple", ["stone", "unicorn", "ewe"], "hour"),
        ("the colour", "colour", ["color", "colours"], "shade"),
        ("so grey", "grey", ["gray"], "dark"),
        ("the learn’d man", "learn’d", ["learned", "learnt"], "wise"),
        ("it fadeth", "fadeth", ["fades", "faded"], "dies"),
        ("it keeps", "keeps", ["hold", "holding"], "holds"),
        ("singing, he fell", "fell", ["sang"], "rose"),
        ("the horses' heads", "horses'", ["empty", "men"], "lions"),
        ("Death’s door", "Death’s", ["deaths", "quickly"], "winter"),
    ],
)
def test_what_can_stand_in_a_place(text, word, refused, admitted):
    lexicon = lexicon_for("en")
    (position,) = [each for each in find_positions(text, lexicon) if each.word.text == word]
    assert position.admits([*refused, admitted], lexicon) == [admitted]


def test_vowel_sounds():
    assert all(
        map(begins_with_vowel_sound, "ash honest umber unknown uninvited urn upper onerous".split())
    )
    assert not any(
        map(begins_with_vowel_sound, "house useful union eulogy one-way utopia year".split())
    )


def test_a_language_without_a_word_list_is_refused_by_name():
    with pytest.raises(TextError, match="no word list for the language “grc”"):
        lexicon_for("grc")


@corpus.needs_corpus
def test_the_corpus_languages_are_guessed():
    expected = {
        name: tag.replace("sco", "en").split("-")[0] for name, tag in corpus.languages().items()
    }
    assert {name: guess_language(corpus.poem(name)) for name in expected} == expected


def test_a_run_of_spaces_as_long_as_a_poem_is_no_span():
    assert [span.kind for span in find_segments("a" + " " * 190_000 + "b\n")] == [
        "word",
        "word",
        "break",
    ]
