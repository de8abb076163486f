"""Counting, the projector, the model's shares, and the poet's wishes."""

import json
import re

import pytest
from scipy.special import softmax

from poems.actions.withdraw_words import close, withdraw
from poems.classroom.guesses import is_blocked
from poems.models import Job, ScoreChunk
from poems.rendering.gaps import key_of
from scoring.anchors import anchor_at
from scoring.language.words import find_words
from scoring.masks import Mask
from tests.pages import edit, give_table, make_poem, set_site
from tests.poems.classroom.people import Pupil
from tests.reference import plain_score


def weigh(runner):
    while Job.objects.filter(kind="classroom").active().exists():
        runner.run_slice()


def bars(teacher):
    return re.findall(r'<th scope="row"><bdi[^>]*>(.*?)<', teacher.projected)


@pytest.mark.parametrize(
    "spellings",
    [
        ("wood smoke", " Wood\u00a0 SMOKE", "woodsmoke"),
        ("o'er", "O’er"),
        ("straße", "STRASSE"),
        ("café", "cafe\u0301", "ｃａｆé"),
    ],
)
def test_case_and_spacing_make_no_difference(spellings):
    assert len(set(map(key_of, spellings))) == 1
    assert key_of("cafe") not in map(key_of, spellings)


def test_a_blocked_word_is_found_in_its_usual_disguises():
    mask = Mask(blocked={"quince"})
    disguises = [
        "QUINCES",
        "a quince tree",
        "quince-gold",
        "q u i n c e",
        "qu.ince!",
        "quínce",
        "quince’s",
        "qu\u200bince",
    ]
    assert [each for each in disguises if not is_blocked(each, mask)] == []
    assert not any(is_blocked(each, mask) for each in ("quincentenary", "42", "…"))


def test_the_projector_fills_in_and_then_shows_a_step_at_a_time(teacher, poem):
    set_site(blocked_words="quince")
    teacher.set(poem, "rain").class_guesses(
        "snow", "Snow ", "snw", "sno", "rude", "quince", "fog", "fog"
    )
    teacher.press("project 1")
    assert (bars(teacher), teacher.projected.count('class="covered"')) == ([], 5)
    assert not re.search("snow|fog|pupil", teacher.projected)
    assert "Tick two" in teacher.press("merge 1", "snw")
    assert "cannot be hidden" in teacher.press("hide 1", "rain")
    teacher.press("merge 1", "snw", "sno")
    teacher.press("merge 1", "sno", "snow")
    teacher.press("rename 1 snow")
    teacher.press("hide 1", "rude")
    teacher.press("show 1 1")
    assert bars(teacher) == ["snow", "fog"]
    teacher.press("show 1 2")
    assert bars(teacher) == ["snow", "fog", "rain"]
    assert not re.search("rude|quince|snw", teacher.projected)
    assert teacher.counts("guess", "count", "cloze_probability", "merged", "withheld") == [
        ("snow", "4", "0.5", "sno | snw", ""),
        ("fog", "2", "0.25", "", ""),
        ("quince", "1", "0.125", "", "blocked"),
        ("rude", "1", "0.125", "", "hidden"),
    ]
    teacher.press("separate 1 snow")
    teacher.press("unhide 1 rude")
    assert bars(teacher) == ["fog", "snow", "rude", "sno", "snw", "rain"]


def test_a_misspelling_is_counted_as_the_published_word(teacher, poem):
    teacher.set(poem, "rain").class_guesses("rian", "rian", *"abcdefgh")
    teacher.press("merge 1", "rian", "rain")
    assert teacher.counts("guess", "count", "is_published")[0] == ("rain", "2", "1")
    teacher.press("show 1 1")
    assert (len(bars(teacher)), "All others" in teacher.projected) == (6, True)


def test_the_model_s_shares_are_exact_and_follow_what_is_hidden(teacher, runner, tiny):
    page = make_poem(
        "The [salt / sweet] tide goes out.\nRain comes in.", composed_alternatives=True
    )
    Job.objects.all().delete()
    teacher.set(page, "tide", "Rain").class_guesses(
        "snow", "snow", "wood smoke", "rain", field="gap-2"
    )
    teacher.press("show 2 3")
    assert "No worker is running" in teacher.projected
    weigh(runner)
    words = ["Snow", "Rain", "Wood smoke"]
    scores = [
        plain_score(tiny.load().recipe, f"The salt tide goes out.\n{word} comes in.")
        for word in words
    ]

    def figures(column):
        return [float(figure) for (figure,) in teacher.counts(column) if figure]

    assert figures("model_score") == pytest.approx(scores, abs=0.005)
    assert figures("model_share") == pytest.approx(softmax(scores), rel=0.01)
    assert "among these words alone" in teacher.projected
    teacher.press("hide 2", "snow")
    assert figures("model_share") == pytest.approx(softmax(scores[1:]), rel=0.01)
    assert not ScoreChunk.objects.exists()
    assert "now" not in json.dumps(list(Job.objects.values("request", "document", "error")))
    teacher.exercise.delete()
    assert not Job.objects.exists()


def test_weighing_ahead_shows_nothing_and_a_later_guess_is_weighed_when_asked(
    teacher, poem, runner
):
    Job.objects.all().delete()
    teacher.set(poem, "cools", "rain").class_guesses("sings")
    teacher.press("weigh")
    weigh(runner)
    teacher.class_guesses("waits")
    teacher.press("show 1 2")
    assert "model’s share" not in teacher.projected
    assert [bool(share) for (share,) in teacher.counts("model_share")] == [True, False]
    teacher.press("show 1 3")
    weigh(runner)
    assert [bool(share) for (share,) in teacher.counts("model_share")] == [True, True]


@pytest.mark.parametrize("wish", ["refused", "draft switched off", "site off"])
def test_a_refusal_holds_at_once_and_the_lesson_goes_on(teacher, poem, runner, wish):
    give_table(poem)
    teacher.set(poem, "cools", "rain", own={"cools": "hums"}).class_guesses("sings", "hums")
    teacher.press("show 1 3")
    weigh(runner)
    teacher.press("show 2 3")
    teacher.press("show 2 0")
    if wish == "site off":
        set_site(model_use="off")
    else:
        edit(
            poem,
            publish=False,
            **({"consent": "refused"} if wish == "refused" else {"remix_enabled": False}),
        )
    weigh(runner)
    assert teacher.exercise.reviews.get(number=2).scores == {}
    assert teacher.press("show 1 3")
    assert teacher.press("show 1 2") == ""
    assert bars(teacher) == ["hums", "cools"]
    assert "Ask the model" not in teacher.projected
    assert set(teacher.counts("model_share", "model")) == {("", "")}


def test_a_menu_loses_a_model_s_word_that_may_no_longer_be_shown(teacher, poem):
    give_table(poem)
    pupil = Pupil(teacher.set(poem, "rain", own={}).exercise)

    def options():
        return re.findall(r'<option value="(\w+)"', pupil.page)

    withdraw(poem, ("rain", "night"))
    set_site(blocked_words="smoke")
    assert options() == ["rain", "snow"]
    set_site(hold_for_approval=True)
    assert (options(), "rain" in pupil.page) == ([], False)
    assert pupil.save({"gap-1": "hail"}) == {}
    assert "has no other word" in teacher.ask_to_set(poem, "rain", own={}).text


def test_a_closed_word_is_not_weighed(teacher, poem, runner):
    Job.objects.all().delete()
    teacher.set(poem, "kettle", "rain")
    close(poem, anchor_at(poem.text, find_words(poem.text)[1]))
    assert "closed this word" in teacher.press("show 1 3")
    teacher.press("weigh")
    weigh(runner)
    assert list(teacher.exercise.reviews.values_list("number", flat=True)) == [2]
