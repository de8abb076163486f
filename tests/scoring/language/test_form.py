import pytest

import scoring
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


def ending_in(*words):
    return "\n".join(f"And so at last we come upon the {word}" for word in words)


@pytest.mark.parametrize(
    "pair",
    "love/prove stood/flood fears/tears war/afar memory/fortify dawn/morn join/line peace/seas "
    "faire/ayre mov'd/lov'd glorvish/dish o'er/shore colour/duller".split(),
)
def test_a_quatrain_s_other_rhyme_vouches_for_a_looser_one(pair):
    one, other = pair.split("/")
    assert scoring.form(ending_in("night", one, "light", other))["scheme"] == "abab"


@pytest.mark.parametrize(
    ("ends", "scheme"),
    [
        ("join table line river", None),
        ("night table light river", "a-a-"),
        ("night day say light", "abba"),
        ("night light day say bright sight", "aabbcc"),
        ("while grieve leave had smile sad", "abbcac"),
        ("rain rain rain rain", None),
        ("day lea way me", "abab"),
        ("night rain light lane beat explain feet cry street", "ababcbc-c"),
    ],
)
def test_schemes(ends, scheme):
    assert scoring.form(ending_in(*ends.split()))["scheme"] == scheme


def test_double_spacing_and_margin_numbers_change_no_rhyme():
    text = ending_in("mariner", "three", "eye", "me")
    assert scoring.form(text.replace("\n", "\n\n"))["scheme"] == "- a - a"
    assert scoring.form(text + "    4")["scheme"] == scoring.form(text)["scheme"] == "-a-a"


def test_either_side_of_a_half_rhyme_keeps_it():
    text = ending_in("night", "love", "light", "prove")
    form, start = Form(text), text.index("love")
    keeping = ["rhyme" in form.kept_by(w, start, start + 4) for w in ("dove", "move", "lamp")]
    assert keeping == [True, True, False]


def test_the_form_is_described_line_by_line_however_lines_end():
    text = SAMPLES["inventory-after-snow"]
    described = scoring.form(text)
    assert (described["scheme"], described["metre"]) == ("-a-a -b-b", "duple")
    assert [line["stanza"] for line in described["lines"]] == [1] * 4 + [2] * 4
    written = [line.strip() for line in text.split("\n") if line]
    assert [line["text"] for line in described["lines"]] == written
    for ending in ("\r\n", "\r"):
        assert scoring.form(f"\n{text}".replace("\n", ending)) == described
    with pytest.raises(scoring.TextError, match="only in English"):
        scoring.form("La nuit est une maison où le vent entre sans frapper à la porte")


@pytest.mark.parametrize(
    ("text", "word", "is_open"),
    [
        ("The wax is warming in a dented can.", "can", True),
        ("a tin can of worms", "can", True),
        ("against my will", "will", True),
        ("with all their might", "might", True),
        ("the old mine is flooded", "mine", True),
        ("the poet's art", "art", True),
        ("the dead can dance", "can", False),
        ("as fast as a man can.", "can", False),
        ("this will pass", "will", False),
        ("the wind will blow", "will", False),
        ("the fault is mine", "mine", False),
        ("it was a dream. Can you tell", "Can", False),
    ],
)
def test_a_noun_that_is_spelt_like_a_function_word_is_opened(text, word, is_open):
    lexicon = lexicon_for("en")
    found = [each for each in find_positions(text, lexicon) if each.word.text == word]
    assert [each.stock(lexicon) for each in found] == [lexicon] * is_open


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
