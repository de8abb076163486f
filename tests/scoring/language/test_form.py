import pytest

from scoring.language.form import Form
from scoring.language.grammar import wanted_tags
from scoring.language.lexicon import lexicon_for
from scoring.language.positions import find_positions
from scoring.language.sounds import rhymes_of, stresses_of
from tests import corpus

SAMPLES = corpus.samples()


def kept(name, word, other):
    text = SAMPLES[name]
    start = text.index(word)
    return Form(text).kept_by(other, start, start + len(word))


@pytest.mark.parametrize(
    ("text", "stresses"),
    [("heron", "10"), ("Along", "01"), ("learn’d", "1"), ("sea-wall", "11"), ("grey latch", "11")],
)
def test_stresses(text, stresses):
    assert stresses_of(text) == stresses


def test_a_word_that_the_dictionary_lacks_has_no_sound():
    assert stresses_of("grey blorvish") is None


@pytest.mark.parametrize(
    ("one", "other", "rhyme"),
    [
        ("floor", "door", True),
        ("withdrawn", "lawn", True),
        ("eternity", "me", True),
        ("cough", "bough", False),
        ("water", "river", False),
    ],
)
def test_rhymes_go_by_sound(one, other, rhyme):
    assert bool(rhymes_of(one) & rhymes_of(other)) == rhyme


def test_a_poem_s_rhyme_words_are_found():
    words = [word.text for word in Form(SAMPLES["inventory-after-snow"]).rhyme_words]
    assert words == ["withdrawn", "lawn", "tight", "light"]


def test_a_word_keeps_the_rhyme_the_metre_both_or_neither():
    others = ["shore", "wall", "corridor", "surface"]
    assert [kept("low-water", "floor", other) for other in others] == [
        ["rhyme", "metre"],
        ["metre"],
        ["rhyme"],
        [],
    ]
    assert kept("low-water", "heron", "sailor") == ["metre"]
    assert kept("low-water", "heron", "giraffe") == []
    assert kept("low-water", "harbour floor", "open shore") == ["rhyme", "metre"]


@pytest.mark.parametrize(
    "text",
    [
        SAMPLES["directions-for-crossing-a-river"],
        SAMPLES["lost-property"],
        SAMPLES["night-shift-at-the-bakery"],
        SAMPLES["night-shift-at-the-bakery"].replace("street", "sheep"),  # One chance rhyme.
        "We lock the door.\nNobody has asked us why we do it, or what it is for.",
        "the rain\nand the rain\nand more rain",
    ],
)
def test_free_verse_has_no_form(text):
    form = Form(text)
    assert (form.rhyme_words, form.is_metrical) == ({}, False)


@corpus.needs_corpus
def test_the_corpus_s_free_verse_has_no_form_and_its_sonnets_have():
    for name in corpus.languages():
        form = Form(corpus.poem(name))
        if name.startswith(("crane", "wilde", "whitman")) and "captain" not in name:
            assert (form.rhyme_words, form.is_metrical) == ({}, False), name
        elif name.startswith("shakespeare"):
            assert form.is_metrical, name
            assert len(form.rhyme_words) >= 8, name


def test_the_words_that_could_replace_one_tell_its_part_of_speech():
    assert wanted_tags("grey", [("heavy", 0.2), ("tiny", 0.1), ("bird", 0.01)]) == {"JJ"}
    assert wanted_tags("keeps", [("speaks", 0.2), ("gives", 0.1)]) == {"VBZ"}
    assert wanted_tags("gone", [("turned", 0.2), ("come", 0.1), ("long", 0.01)]) == {"VBN"}


def admitted(text, word, candidates):
    lexicon = lexicon_for("en")
    positions = find_positions(text, lexicon, [text.index(word)])
    return next(each for each in positions if each.word.text == word).admits(candidates, lexicon)


def test_an_alternative_is_not_made_from_a_neighbour():
    assert admitted("still wet with sleep", "wet", ["asleep", "sleepy", "damp"]) == ["damp"]


def test_a_function_word_gets_function_words():
    assert admitted("beside the open door", "the", ["a", "an", "her", "red", "thy"]) == [
        "an",
        "her",
    ]


def test_a_contraction_that_stands_apart_is_no_content_word():
    words = [each.word.text for each in find_positions("I 've heard it", lexicon_for("en"))]
    assert words == ["heard"]
