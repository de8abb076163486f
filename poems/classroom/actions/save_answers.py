"""A student answers, goes on past a gap, or hands in."""

from collections.abc import Mapping

from django.db.models import Exists

from poems.classroom.errors import ClassroomError, ClosedError
from poems.classroom.guesses import cleaned, one_line
from poems.classroom.lesson import PLACE, WORD, Lesson
from poems.classroom.limits import MAX_ANSWER, MAX_GUESS
from poems.classroom.models import Exercise, Student
from scoring.errors import ScoringError

PASS, HAND_IN = "pass", "hand-in"


class OutOfOrderError(ClassroomError):
    def __init__(self) -> None:
        super().__init__("Something else changed just then. Save once more.")


def save_answers(student: Student, sent: Mapping[str, str], serial: int) -> dict[str, str]:
    """Keep all that can be kept. Returns, by field, why anything else was not.

    A whole school may save at once, so this takes no lock. Its one write holds only if `serial`
    is the student's next, and the teacher has shown or closed nothing since `student` was read.
    """
    exercise = student.exercise
    if exercise.is_closed:
        raise ClosedError
    refused = _take_all(Lesson(exercise), student, sent)
    unchanged = Student.objects.filter(
        Exists(Exercise.objects.filter(pk=exercise.pk, version=exercise.version)),
        pk=student.pk,
        serial=student.serial,
    )
    if serial != student.serial + 1 or not unchanged.update(
        answers={name: text for name, text in student.answers.items() if text},
        serial=serial,
        passed=student.passed,
        has_handed_in=student.has_handed_in,
    ):
        raise OutOfOrderError
    return refused


def _take_all(lesson: Lesson, student: Student, sent: Mapping[str, str]) -> dict[str, str]:
    """In the order of the form, so that a guess is kept before its gap is passed."""
    refused = {}
    words = [PLACE, WORD] if lesson.exercise.is_reading else [gap.field for gap in lesson.gaps]
    for name in (*words, *lesson.questions, PASS, HAND_IN):
        try:
            if name in sent:
                _take(lesson, student, name, sent[name])
        except ScoringError as error:
            refused[name] = str(error)
            if name == PLACE:  # The word was meant for that place, and no other.
                sent = {key: text for key, text in sent.items() if key != WORD}
    if student.has_handed_in and (missing := _missing(lesson, student.answers)):
        student.has_handed_in = False
        refused[HAND_IN] = f"{missing}, and then hand in."
    return refused


def _take(lesson: Lesson, student: Student, name: str, typed: str) -> None:
    if name == PASS:
        if (gap := lesson.gap(typed)) and gap == lesson.stop_for(student):
            student.passed = gap.number
    elif name == HAND_IN:
        student.has_handed_in = True
    elif name in lesson.questions:
        student.answers[name] = cleaned(typed, MAX_ANSWER)
    elif (text := one_line(typed, MAX_GUESS)) != student.answers.get(name, ""):
        if lesson.exercise.is_reading:
            _check_change(lesson, student, name, text)
        else:
            _check_guess(lesson, student, name, text)
        student.answers[name] = text


def _check_guess(lesson: Lesson, student: Student, name: str, text: str) -> None:
    gap = next(gap for gap in lesson.gaps if gap.field == name)
    if not lesson.is_open(gap, student):
        late = f"“{text}”" if text else "your change"
        raise ClassroomError(f"Gap {gap.number} was no longer open, so {late} does not count.")
    menu = [offer["text"] for offer in lesson.menu(gap)]
    if text and menu and text not in menu:
        raise ClassroomError(f"That word is not in the menu of gap {gap.number}. Choose again.")


def _check_change(lesson: Lesson, student: Student, name: str, text: str) -> None:
    for number in lesson.guesses_in(student.answers):
        if lesson.review(lesson.gaps[number - 1]).is_locked:
            raise ClassroomError("Your change has been shown to the class, so it stays.")
    gap = lesson.gap(text if name == PLACE else student.answers.get(PLACE))
    if name == PLACE and gap is None:
        raise ClassroomError("Choose a word in the poem.")
    if gap and lesson.review(gap).is_locked:
        raise ClassroomError(f"The class has looked at “{gap.word}” already. Choose another.")


def _missing(lesson: Lesson, answers: Mapping[str, str]) -> str:
    """What keeps a close reading from being handed in, or from staying so."""
    if not lesson.exercise.is_reading:
        return ""
    if not lesson.guesses_in(answers):
        return "Choose a word and put another in its place"
    is_said = answers.get("lost") and answers.get("gained")
    return "" if is_said else "Say what is lost and what is gained"
