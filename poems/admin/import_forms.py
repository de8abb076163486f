"""The two steps of an import: the files, and then each poem as it was understood."""

from dataclasses import replace
from typing import Any

from django import forms
from django.core import signing

from poems.formats.base_witness import possible_bases, with_base
from poems.formats.files import SUFFIXES
from poems.formats.imported import MAX_NAME_LENGTH, FormatError, ImportedPoem
from poems.formats.text import one_line, poem
from poems.formats.transcriptions import as_left
from poems.models import PoemPage
from poems.models.fields import VerseEditor, VerseFormField
from poems.models.languages import language_choices, validate_tag
from poems.variorum.edition import Particulars
from poems.variorum.following import followed
from scoring.authorship import Authorship, carried_over
from scoring.markup import parse

# What the preview's form can carry back.
MAX_POEMS = 500
MAX_CHARACTERS = 2_000_000

_SALT = "poems.import"


def packed(found: ImportedPoem) -> str:
    """What a TEI file gave besides the editable fields, signed to travel through the preview."""
    if found.about == Particulars():
        return ""
    return signing.dumps({**vars(found), "about": found.about.to_json()}, salt=_SALT, compress=True)


def _unpacked(value: str) -> ImportedPoem | None:
    try:
        fields = signing.loads(value, salt=_SALT)
    except signing.BadSignature:
        return None
    return ImportedPoem(**fields | {"about": Particulars.from_json(fields["about"])})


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
        help_text="Word (.docx), text, Markdown, HTML or TEI files, or a zip of them. "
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
    language = forms.CharField(max_length=35, validators=[validate_tag])
    base_witness = forms.ChoiceField(
        required=False, help_text="The file prefers none. Its text is published."
    )
    packed = forms.CharField(required=False, widget=forms.HiddenInput)
    text = VerseFormField(required=False, widget=VerseEditor({"rows": 6}), label="Poem")
    source = forms.CharField(required=False, widget=forms.HiddenInput)
    import_key = forms.CharField(required=False, max_length=64, widget=forms.HiddenInput)

    poem: ImportedPoem | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["language"].widget = forms.Select(
            choices=language_choices(self["language"].value())
        )
        self.found = _unpacked(self["packed"].value() or "")
        bases = possible_bases(self.found) if self.found and not self.found.has_lemma else []
        self.base_texts = {each.siglum: as_left(each.transcription) for each in bases}
        field: Any = self.fields["base_witness"]
        field.choices = [(siglum, siglum) for siglum in self.base_texts]

    def clean(self) -> None:
        fields, found = self.cleaned_data, self.found
        if self.errors or not fields["include"]:
            return
        if fields["packed"] and found is None:
            raise forms.ValidationError(
                "Its witnesses were lost on the way. Upload the file again."
            )
        if found and fields["base_witness"] not in ("", found.base_witness):
            is_untouched = fields["text"] == found.text
            found = with_base(found, fields["base_witness"])
            fields["text"] = found.text if is_untouched else fields["text"]
        title, text, origin = fields["title"], fields["text"], fields["title_origin"]
        if fields["is_first_line"] and origin != PoemPage.TitleOrigin.FIRST_LINE:
            title, text = "", f"{title}\n\n{text}"
        try:
            self.poem = poem(" ".join(title.split()), one_line(fields["poet"]), text, origin)
        except FormatError as error:
            self.add_error("text", str(error))
        if self.poem and found:
            recorded: Authorship = {
                "text": parse(found.text).text,
                "spans": list(found.about.authorship),
            }
            spans = carried_over(recorded, parse(self.poem.text).text) if recorded["spans"] else []
            about = followed(found.about, parse(found.text), parse(self.poem.text))
            self.poem = replace(self.poem, about=replace(about, authorship=tuple(spans)))


PoemGuesses = forms.formset_factory(
    PoemGuessForm, extra=0, max_num=MAX_POEMS, absolute_max=MAX_POEMS, validate_max=True
)
