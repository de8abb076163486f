from typing import Any

import regex
from django import forms

from poems.classroom.actions.set_exercise import USUAL_DAYS, set_exercise
from poems.classroom.limits import MAX_INSTRUCTIONS, MAX_QUESTION, MAX_QUESTIONS
from poems.classroom.models import Exercise
from poems.models.fields import VerseFormField, validate_verse
from poems.serving.poem import ServedPoem

_BETWEEN_WORDS = regex.compile("[;；,،、，]")


def _radios(label: str, *choices: tuple[str, str]) -> forms.ChoiceField:
    return forms.ChoiceField(
        label=label, choices=choices, initial=choices[0][0], widget=forms.RadioSelect
    )


class ExerciseForm(forms.Form):
    """The poem's words are drawn by the template, as `word`, with `distractors-<start>`."""

    checksum = forms.CharField(widget=forms.HiddenInput)
    kind = _radios(
        "Students will",
        (Exercise.Kind.GUESSING, "Guess the words that you hide"),
        (Exercise.Kind.READING, "Change a word, and say what is lost and gained"),
    )
    answering = _radios(
        "Their words are", ("typed", "Typed freely"), ("menu", "Chosen from a menu")
    )
    with_proposals = forms.BooleanField(
        label="Add the model’s proposals to the menus", required=False, initial=True
    )
    context = _radios(
        "They see",
        ("whole", "The whole poem, with gaps"),
        ("stops", "The poem only up to each gap, as in a cloze study"),
    )
    hides_repeats = forms.BooleanField(
        label="Hide a word wherever else it stands", required=False, initial=True
    )
    names_poem = forms.BooleanField(
        label="Give the title and the poet from the start",
        required=False,
        help_text="Students could then look the poem up.",
    )
    instructions = VerseFormField(required=False, max_length=MAX_INSTRUCTIONS)
    questions = VerseFormField(
        required=False, help_text=f"One on each line, up to {MAX_QUESTIONS}."
    )
    name = forms.CharField(
        label="Your name for this exercise",
        required=False,
        max_length=255,
        validators=[validate_verse],
        help_text="Such as the class and the day. Students do not see it.",
    )
    days = forms.TypedChoiceField(
        label="Delete the answers after",
        choices=[(1, "A day"), (7, "A week"), (USUAL_DAYS, "30 days"), (90, "90 days")],
        coerce=int,
        initial=USUAL_DAYS,
    )

    def __init__(self, served: ServedPoem, data: Any) -> None:
        super().__init__(data, initial={"checksum": served.page.checksum})
        self._served = served
        self.is_stale = data is not None and data.get("checksum") != served.page.checksum
        sent = data.getlist("word") if data and not self.is_stale else []
        self.starts = [int(each) for each in sent if regex.fullmatch("[0-9]{1,9}", each)]
        self.distractors = {start: data.get(f"distractors-{start}", "") for start in self.starts}

    def clean_questions(self) -> list[str]:
        lines = map(str.strip, self.cleaned_data["questions"].split("\n"))
        questions = list(filter(None, lines))
        if len(questions) > MAX_QUESTIONS:
            raise forms.ValidationError(f"Ask at most {MAX_QUESTIONS}. These are {len(questions)}.")
        if any(len(each) > MAX_QUESTION for each in questions):
            raise forms.ValidationError(f"A question may have {MAX_QUESTION} characters.")
        return questions

    def clean(self) -> None:
        if self.is_stale:
            raise forms.ValidationError(
                "The poem has been edited meanwhile. Choose its words again."
            )

    def save(self, owner: Any) -> Exercise:
        fields = dict(self.cleaned_data)
        del fields["checksum"]
        own = {start: _BETWEEN_WORDS.split(typed) for start, typed in self.distractors.items()}
        has_menus, stops = fields.pop("answering") == "menu", fields.pop("context") == "stops"
        distractors = own if has_menus else None
        return set_exercise(
            self._served, owner, self.starts, distractors, stops_at_gaps=stops, **fields
        )
