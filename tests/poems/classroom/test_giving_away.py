from tests.pages import make_poem
from tests.poems.classroom.people import Pupil


def test_a_plural_does_not_give_a_hidden_word_away(teacher):
    poem = make_poem("One tulip, two tulips,\nthree ferns and a fern", "Bed")
    page = Pupil(teacher.set(poem, "tulip", "ferns").exercise).page
    assert ("three" in page, "tulip" in page, "fern" in page) == (True, False, False)


def test_of_two_spellings_as_common_the_one_without_a_stray_space_is_shown(teacher, poem):
    teacher.set(poem, "rain").class_guesses("Tu lip", "TULIP")
    assert teacher.counts() == [("tulip", "2")]


def test_distractors_may_be_apart_by_semicolons_and_are_in_alphabetical_order(teacher, poem):
    set_up = teacher.set(poem, "rain", own={"rain": "zinc; éclair"})
    page = Pupil(set_up.exercise).page
    assert "zinc;" not in page
    assert page.index("éclair") < page.index("zinc")
