"""The two steps of an import: the files, and then each poem as it was understood."""

from typing import Any

from django import forms

from poems.formats.files import SUFFIXES
from poems.formats.imported import MAX_NAME_LENGTH, FormatError, ImportedPoem
from poems.formats.text import one_line, poem
from poems.languages import NAMES
from poems.models import PoemPage
from poems.models.fields import VerseEditor, VerseFormField

# What the preview's form can carry back.
MAX_POEMS = 500
MAX_CHARACTERS = 2_000_000


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(each, initial) for each in data or [None]]


class UploadForm(forms.Form):
    documents = FilesField(
        label="Files",
        widget=FilesInput({"accept": ",".join(filter(None, SUFFIXES))}),
        allow_empty_file=True,
        help_text="Word (.docx), text, Markdown or HTML files, or a zip of them. "
        "Up to 100 files of 20 MB each.",
    )
    one_to_a_file = forms.BooleanField(
        required=False,
        label="Each file is a single poem",
        help_text="Otherwise a file is split at its headings and page breaks.",
    )


class BatchForm(forms.Form):
    remix = forms.TypedChoiceField(
        label="Is Remix Mode on for these poems?",
        choices=[
            ("on", "On: a language model proposes other words"),
            ("off", "Off: no model sees them"),
        ],
        coerce=lambda choice: choice == "on",
        widget=forms.RadioSelect,
    )
    collection = forms.CharField(
        required=False,
        max_length=MAX_NAME_LENGTH,
        label="List them in a new collection",
        help_text="Its title, such as the name of the issue. Leave it empty for none.",
    )


class PoemGuessForm(forms.Form):
    include = forms.BooleanField(required=False, label="Import this poem")
    title = forms.CharField(required=False, max_length=MAX_NAME_LENGTH)
    is_first_line = forms.BooleanField(
        required=False, label="This is no title: put it back as the first line"
    )
    title_origin = forms.ChoiceField(choices=PoemPage.TitleOrigin.choices, label="Whose title")
    poet = forms.CharField(required=False, max_length=MAX_NAME_LENGTH)
    language = forms.ChoiceField(choices=sorted(NAMES.items(), key=lambda choice: choice[1]))
    text = VerseFormField(required=False, widget=VerseEditor({"rows": 6}), label="Poem")
    source = forms.CharField(required=False, widget=forms.HiddenInput)
    import_key = forms.CharField(required=False, max_length=64, widget=forms.HiddenInput)

    poem: ImportedPoem | None = None

    def clean(self) -> None:
        fields = self.cleaned_data
        if self.errors or not fields["include"]:
            return
        title, text, origin = fields["title"], fields["text"], fields["title_origin"]
        if fields["is_first_line"] and origin != PoemPage.TitleOrigin.FIRST_LINE:
            title, text = "", f"{title}\n\n{text}"
        try:
            self.poem = poem(" ".join(title.split()), one_line(fields["poet"]), text, origin)
        except FormatError as error:
            self.add_error("text", str(error))


PoemGuesses = forms.formset_factory(
    PoemGuessForm, extra=0, max_num=MAX_POEMS, absolute_max=MAX_POEMS, validate_max=True
)
