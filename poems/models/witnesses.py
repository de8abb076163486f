"""A poem's witnesses and annotations. Both are part of its revisions."""

from dataclasses import fields
from typing import Any, ClassVar, TypeVar

from django.core.validators import RegexValidator
from django.db import models
from django.forms import TextInput
from modelcluster.fields import ParentalKey
from wagtail.admin.panels import FieldPanel, FieldRowPanel
from wagtail.models import Orderable

from poems.models.fields import VerseEditor, VerseField
from poems.variorum import edition
from scoring.document import EDITOR, MODEL
from scoring.text import normalise

Data = TypeVar("Data", edition.Witness, edition.Annotation)


class Witness(Orderable):
    poem = ParentalKey("poems.PoemPage", on_delete=models.CASCADE, related_name="witnesses")
    siglum = models.CharField(
        max_length=edition.MAX_SIGLUM_LENGTH,
        validators=[RegexValidator(r"\A\S+\Z", "A siglum has no spaces: A660, or 1891.")],
        help_text="Its short name in the apparatus, such as A660.",
    )
    title = models.TextField("own title", blank=True)
    description = models.TextField(blank=True)
    date = models.TextField(blank=True)
    repository = models.TextField(blank=True)
    image = models.ForeignKey(
        "wagtailimages.Image",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        verbose_name="page image",
    )
    transcription = VerseField(
        help_text="[word / alternative] for alternatives left standing; {del: …}, {add: …}, "
        "{unclear: …}, {underline: …} and {gap} for what the page shows."
    )
    extent = models.TextField(
        blank=True,
        help_text="For a fragment, the published lines that it covers: 1-4, 9-12. Lines outside "
        "them are not reported as omitted. The numbers follow their lines when you edit the poem.",
    )
    corrections = VerseField(
        "corrections to the alignment",
        blank=True,
        help_text="One to a line. “3 = 5”: this witness’s line 3 is published line 5. “3 = none”: "
        "it is an added line. “2 For all] When”: in line 2, its “When” stands for “For all”. "
        "The preview’s Variorum mode shows the result.",
    )

    panels: ClassVar = [
        FieldRowPanel(["siglum", FieldPanel("date", widget=TextInput)]),
        FieldPanel("title", widget=TextInput),
        "description",
        FieldPanel("repository", widget=TextInput),
        "image",
        FieldPanel("transcription", widget=VerseEditor({"rows": 6})),
        FieldPanel("extent", widget=TextInput),
        "corrections",
    ]

    class Meta(Orderable.Meta):
        verbose_name_plural = "witnesses"

    def __str__(self) -> str:
        return self.siglum

    def as_data(self) -> edition.Witness:
        return _as_data(self, edition.Witness, transcription=normalise(self.transcription))


class Annotation(Orderable):
    class Kind(models.TextChoices):
        NOTE = edition.NOTE, "A note"
        CONJECTURE = edition.CONJECTURE, "An editor’s conjecture"
        EMENDATION = edition.EMENDATION, "The published words are an editor’s conjecture"
        PROPOSAL = MODEL, "A model’s proposal, from elsewhere"
        OFFER = EDITOR, "An editor’s offer to readers, from elsewhere"
        SELECTION = edition.READER, "A reader’s selection, from elsewhere"

    poem = ParentalKey("poems.PoemPage", on_delete=models.CASCADE, related_name="annotations")
    line = models.PositiveIntegerField(default=1)
    """0 once its line has been removed from the poem."""
    lemma = models.TextField(
        "words",
        blank=True,
        help_text="The published words that it is about, unless it is about the whole line.",
    )
    column = models.PositiveIntegerField(default=0, editable=False)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.NOTE)
    text = models.TextField("note or reading", blank=True)
    by = models.TextField("whose", blank=True)

    panels: ClassVar = [
        FieldRowPanel(["line", "kind"]),
        FieldPanel("lemma", widget=TextInput),
        "text",
        FieldPanel("by", widget=TextInput),
    ]

    def __str__(self) -> str:
        return f"{self.line} {self.lemma}"

    def as_data(self) -> edition.Annotation:
        text = self.text if self.kind == edition.NOTE else " ".join(self.text.splitlines())
        return _as_data(self, edition.Annotation, line=self.line or 0, text=text)


def _as_data(row: models.Model, kind: type[Data], **changed: Any) -> Data:
    return kind(**{each.name: getattr(row, each.name) for each in fields(kind)} | changed)
