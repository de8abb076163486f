"""All that one student's page holds. No hidden word gets past this module."""

from collections.abc import Mapping
from typing import Any

from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString

from poems.classroom import limits
from poems.classroom.gaps import Gap
from poems.classroom.hand_ins import HandIn
from poems.classroom.hiding import veiled, verse_with_gaps
from poems.classroom.lesson import PLACE, WORD, Lesson
from poems.classroom.models import Student
from poems.rendering.gaps import key_of
from scoring.authorship import PERSON
from scoring.document import MODEL, PUBLISHED


def poem_heading(lesson: Lesson) -> dict[str, Any]:
    """What may be said of the poem, to a student or on the projector."""
    exercise = lesson.exercise
    heading = {
        "language": exercise.language,
        "has_other_writers": any(span["by"] != PERSON for span in exercise.authorship),
    }
    if lesson.names_poem:
        names = ("title", "attribution", "rights")
        return heading | {name: veiled(lesson, getattr(exercise, name)) for name in names}
    return heading


def sheet_of(lesson: Lesson, student: Student, unsaved: Mapping[str, str]) -> dict[str, Any]:
    """`unsaved` is what a form without JavaScript sent, and could not be kept."""
    exercise, answers = lesson.exercise, {**student.answers, **unsaved}

    def told(text: str) -> str:
        return veiled(lesson, text) if exercise.hides_repeats else text

    words = _change(lesson, student) if exercise.is_reading else _guesses(lesson, student)
    questions = [
        {"name": name, "text": told(text), "answer": answers.get(name, "")}
        for name, text in lesson.questions.items()
    ]
    return {
        "poem": poem_heading(lesson),
        "instructions": told(exercise.instructions),
        # A question may tell of the part of the poem that is still to come.
        "questions": [] if lesson.stop_for(student) else questions,
        "limits": limits,
        **words,
    }


def _guesses(lesson: Lesson, student: Student) -> dict[str, Any]:
    stop, said = lesson.stop_for(student), lesson.guesses_in(student.answers)
    gaps = lesson.gaps[: stop.number if stop else None]
    shown = [_gap(lesson, student, gap, said.get(gap.number, "")) for gap in gaps]
    contents = {
        each["number"]: SafeString(render_to_string("classroom/student/gap.html", each).strip())
        for each in shown
    }
    origins = {offer["origin"] for gap in gaps for offer in lesson.menu(gap)}
    return {
        "verse": verse_with_gaps(lesson, contents, stop),
        "stop": stop.number if stop else None,
        "gap_count": len(lesson.gaps),
        "revealed": [each for each in shown if "word" in each],
        "has_menus": bool(origins),
        "has_proposals": MODEL in origins,
    }


def _gap(lesson: Lesson, student: Student, gap: Gap, guess: str) -> dict[str, Any]:
    menu = lesson.menu(gap)
    shown = {"number": gap.number, "field": gap.field, "guess": guess, "limits": limits}
    if lesson.is_revealed(gap):
        origins = {each["text"]: lesson.origin_in_words(gap, each["origin"]) for each in menu}
        return shown | {
            "word": gap.word,
            "origin": lesson.origin_in_words(gap, PUBLISHED),
            "is_same": key_of(guess) == key_of(gap.word),
            "guess_origin": origins.get(guess, ""),
        }
    is_open = lesson.is_open(gap, student) and not lesson.exercise.is_closed
    return shown | {"is_open": is_open, "menu": [offer["text"] for offer in menu]}


def _change(lesson: Lesson, student: Student) -> dict[str, Any]:
    hand_in, place = HandIn(lesson, student), lesson.gap(student.answers.get(PLACE))
    change = next(iter(hand_in.guesses), None)
    if lesson.exercise.is_closed or (change and lesson.review(change.gap).is_locked):
        return {"verse": hand_in.remix or verse_with_gaps(lesson, {}), "change": change}
    choice = (
        '<label class="choice"><input type="radio" name="{}" value="{}"{}><span>{}</span></label>'
    )
    contents = {
        gap.number: format_html(
            choice, PLACE, gap.number, " checked" if gap == place else "", gap.word
        )
        for gap in lesson.gaps
    }
    suggestions = [
        {
            "place": gap.number,
            "text": each["text"],
            "origin": lesson.origin_in_words(gap, each["origin"]),
        }
        for gap in lesson.gaps
        for each in lesson.menu(gap)
    ]
    return {
        "verse": verse_with_gaps(lesson, contents),
        "is_changing": True,
        "is_any_word": not lesson.exercise.gaps,
        "replaced": place.word if place else "",
        "word": student.answers.get(WORD, ""),
        "suggestions": suggestions,
    }
