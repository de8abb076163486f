"""The sampler and the rules of a continuation, on models with scripted predictions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.writing.decoding import Decoder
from scoring.writing.growing import COMPLETE, CUT_SHORT, ENDED, UNITS, Growing, text_of
from scoring.writing.sampling import Sampler
from scoring.writing.vocabulary import Bars, Vocabulary

BYTES = [b"<end>", b"<start>", b" rain", b" ra", b"in", b"s", b",", b"\n", b" snow", b"\x00"]
BYTES += [b"\xc3", b"\xa9", b"-Rain", b"y"]
VOCABULARY = Vocabulary(
    [piece.decode(errors="replace") for piece in BYTES],
    lambda tokens: b"".join(BYTES[token] for token in tokens).decode(errors="replace"),
    end=0,
    special={0, 1},
)


def chances(probabilities, **sampler):
    return Sampler(**sampler).chances(np.log(probabilities)).round(3).tolist()


def growing(script, unit="line", blocked=(), before="", owed=""):
    """`script` gives each place's likely pieces and their weights; its last entry repeats."""

    def predict(sequences, last):
        rows = np.full((len(sequences), 1, len(BYTES)), -40.0)
        for row, sequence in zip(rows, sequences, strict=True):
            step = script[min(len(sequence), len(script) - 1)]
            for piece, weight in (step if isinstance(step, dict) else {step: 1}).items():
                row[0, BYTES.index(piece)] = np.log(weight)
        return rows

    decoder = Decoder(predict, Sampler(), 0, Bars(VOCABULARY, blocked, before, owed))
    return Growing(decoder, VOCABULARY, UNITS[unit], owed, [{"tokens": [], "end": ""}])


def grown(*arguments, **options):
    run = growing(*arguments, **options)
    while not run.is_over:
        run.step()
    return run.shoots[0]


def test_temperature_comes_first_and_then_each_cut():
    assert chances([0.2, 0.8], temperature=2) == [0.333, 0.667]
    assert chances([0.1, 0.6, 0.3], top_k=2) == [0, 0.667, 0.333]
    assert chances([0.1, 0.6, 0.3], top_k=2, top_p=0.65) == [0, 1, 0]
    assert chances([0.25] * 4, top_p=0.5) == [0.5, 0.5, 0, 0]
    assert chances([0.3, 0.4, 0.3], temperature=0) == [0, 1, 0]


@given(
    st.lists(st.floats(-200, 0), min_size=1, max_size=8),
    st.floats(0, 5),
    st.integers(0, 10),
    st.floats(0.01, 1),
)
def test_any_sampler_leaves_a_distribution_with_no_barred_token(scores, temperature, top_k, top_p):
    found = Sampler(temperature, top_k, top_p).chances(np.array([-np.inf, *scores]))
    assert (found[0], found.sum()) == (0, pytest.approx(1))


@pytest.mark.parametrize(
    ("unit", "text", "end"),
    [
        ("word", "\n rain,", COMPLETE),
        ("line", "\n rain, snow\n", COMPLETE),
        ("stanza", "\n rain, snow\n snow\n\n", COMPLETE),
        ("answer", "\n rain, snow\n snow\n\n snow", ENDED),
    ],
)
def test_a_continuation_stops_at_the_end_of_its_unit(unit, text, end):
    script = [
        b"\n",
        b" ra",
        b"in",
        b",",
        b" snow",
        b"\n",
        b" snow",
        b"\n",
        b"\n",
        b" snow",
        b"<end>",
    ]
    shoot = grown(script, unit)
    assert (text_of(shoot), shoot["end"]) == (text, end)


def test_a_line_that_never_ends_is_cut_short():
    shoot = grown([b" snow"])
    assert (len(shoot["tokens"]), shoot["end"]) == (UNITS["line"].most_tokens, CUT_SHORT)


def test_a_character_of_two_tokens_is_never_shown_in_halves():
    tokens = grown([b" ra", b"\xc3", b"\xa9", b"\n"])["tokens"]
    assert [token["text"] for token in tokens] == [" ra", "", "é", "\n"]


def test_a_space_that_the_text_has_is_not_written_again():
    shoot = grown([{b"in": 0.9, b" snow": 0.06, b" ra": 1e-9}, b"\n"], before="the ", owed=" ")
    assert text_of(shoot) == "snow\n"
    assert [other[0] for other in shoot["tokens"][0]["others"]] == ["ra", "rain"]


def test_markup_control_characters_and_an_empty_ending_are_never_drawn_or_offered():
    (token, _) = grown([{b"<end>": 1, b"<start>": 1, b"\x00": 1, b" snow": 1e-6}, b"\n"])["tokens"]
    assert token["text"] == " snow"
    assert not {"<end>", "<start>", "\x00"} & {other[0] for other in token["others"]}


@pytest.mark.parametrize(
    ("before", "script", "expected"),
    [
        ("", [{b" rain": 1, b"-Rain": 1, b" snow": 1e-6}], " snow"),
        ("", [b" ra", {b"in": 1, b"y": 1e-6}], " ray"),
        ("the Ra", [{b"in": 1, b"y": 1e-6}], "y"),
        ("rain", [{b"s": 1, b"y": 1e-6}], "y"),
        ("te", [{b"in": 1, b"y": 1e-6}], "in"),
    ],
)
def test_a_blocked_word_cannot_be_completed(before, script, expected):
    assert text_of(grown([*script, b"\n"], blocked={"rain"}, before=before)) == expected + "\n"


@pytest.mark.parametrize(
    ("threshold", "most", "count"), [(0.3, 9, 1), (0.45, 9, 2), (0.9, 9, 3), (0.9, 2, 2)]
)
def test_adaptive_branching_forks_only_where_no_token_reaches_the_threshold(threshold, most, count):
    run = growing([{b" rain": 0.95, b" ra": 0.05}, {b"s": 0.4, b"y": 0.3, b",": 0.3}, b"\n"])
    while not run.is_over:
        run.fork(threshold, most)
    texts = {text_of(shoot) for shoot in run.shoots}
    assert len(texts) == len(run.shoots) == count
    assert texts <= {" rains\n", " rainy\n", " rain,\n"}


@pytest.mark.parametrize(
    ("before", "barred"),
    [
        ("the sea", {"-wall", " sea-wall"}),
        ("the Sea\u2010", {"wall", "Wall,", " sea-wall"}),
        ("undersea-", {" sea-wall"}),
        ("fly o", {"’er", " sea-wall"}),
        ("fly o’", {"er", " sea-wall"}),
        ("my darlin", {"'", "’", " sea-wall"}),
    ],
)
def test_a_blocked_word_with_a_hyphen_or_an_apostrophe_cannot_be_completed(before, barred):
    pieces = [
        "<end>",
        "-",
        "-wall",
        "wall",
        "Wall,",
        "wallow",
        " wall",
        " sea-wall",
        "'",
        "’",
        "’er",
        "er",
    ]
    vocabulary = Vocabulary(pieces, str, 0, {0})
    bars = Bars(vocabulary, {"sea-wall", "o'er", "darlin'"}, before, "")
    assert {pieces[token] for token in bars([])} == {"<end>", *barred}
