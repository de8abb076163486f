"""A poem's edit form: its tabs, and the parts that Wagtail does not make by itself."""

from functools import partial
from typing import Any

from django import forms
from django.utils.html import format_html
from wagtail.admin.compare import TextFieldComparison, diff_text
from wagtail.admin.panels import (
    FieldPanel,
    FieldRowPanel,
    InlinePanel,
    MultiFieldPanel,
    ObjectList,
    Panel,
    TabbedInterface,
)
from wagtail.models import Page

from poems.models import steering
from poems.models.drafts import DraftForm
from poems.models.fields import VerseEditor
from poems.models.languages import language_choices
from poems.variorum.checks import annotation_faults, witness_faults
from poems.variorum.edition import MAX_ANNOTATIONS, MAX_WITNESSES, Witness


class PoemForm(DraftForm):
    consent_shown = forms.CharField(required=False, widget=forms.HiddenInput)
    """What the open page last knew, so that it cannot lift a refusal that it has never shown."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["language"].widget = forms.Select(
            choices=language_choices(self.instance.language)
        )
        self.fields["original_language"].widget = forms.Select(
            choices=[("", "—"), *language_choices(self.instance.original_language)]
        )
        self.fields["consent_shown"].initial = self.instance.consent

    def get_field_updates_for_resave(self) -> list[tuple[str, str]]:
        """After an autosave that could not lift a refusal, the form shows the refusal."""
        updates = {"consent_shown": self.instance.consent}
        if self.instance.consent != self.cleaned_data.get("consent"):
            updates |= {name: getattr(self.instance, name) for name in ("consent", "consent_note")}
        return [*super().get_field_updates_for_resave(), *updates.items()]

    def is_valid(self) -> bool:
        """Witnesses and notes are checked against the text. A draft may be saved unfinished."""
        if not super().is_valid():
            return False
        if self.is_deferred_validation:
            return True
        body, faults = self.instance.body, []
        earlier: list[Witness] = []
        for form in self._kept("witnesses"):
            witness = form.instance.as_data()
            faults += [(form, *each) for each in witness_faults(witness, body, earlier)]
            earlier.append(witness)
        for form in self._kept("annotations"):
            faults += [(form, *each) for each in annotation_faults(form.instance.as_data(), body)]
        for form, field, message in faults:
            form.add_error(field, message)
        return not faults

    def _kept(self, name: str) -> list[Any]:
        formset = self.formsets.get(name)
        rows = [] if formset is None else formset.forms
        return [form for form in rows if form.cleaned_data and form not in formset.deleted_forms]


class SteeringComparison(TextFieldComparison):
    def field_label(self) -> str:
        return "Pins and vetoes"

    def htmldiff(self) -> str:
        before, after = ("; ".join(steering.describe(each)) for each in (self.val_a, self.val_b))
        return format_html("{}", diff_text(before, after).to_html())


class SteeringPanel(Panel):
    """Links to the page of menus, and shows the choices made there when revisions are compared."""

    class BoundPanel(Panel.BoundPanel):
        template_name = "poems/admin/steering_panel.html"

        def get_comparison(self) -> list[Any]:
            return [partial(SteeringComparison, self.panel.model._meta.get_field("steering"))]


_POEM = [
    *Page.content_panels,
    # Above the text, because a draft is scored soon after its first autosave.
    MultiFieldPanel(
        [
            FieldRowPanel(["consent", "consent_note"]),
            FieldRowPanel(["remix_enabled", "allow_downloads"]),
        ],
        heading="The poet’s wishes",
    ),
    FieldPanel("published_text", widget=VerseEditor),
    InlinePanel("contributors", heading="Poet and translator", label="Contributor"),
]
_ABOUT = [
    MultiFieldPanel(["title_origin", "dedication", "epigraph"], heading="Above the poem"),
    MultiFieldPanel(["date", "note", "source", "rights", "tags"], heading="Under the poem"),
    "language",
]
_MEDIA = [
    MultiFieldPanel(["recording", "recording_reader"], heading="Recording"),
    MultiFieldPanel(["picture", "picture_description", "picture_caption"], heading="Picture"),
]
_ORIGINAL = ["original_title", FieldPanel("original_text", widget=VerseEditor), "original_language"]
_VARIORUM = [
    InlinePanel("witnesses", heading="Witnesses", label="Witness", max_num=MAX_WITNESSES),
    InlinePanel("annotations", heading="Notes on lines", label="Note", max_num=MAX_ANNOTATIONS),
]
_MENUS = ["composed_alternatives", "budget", "score_any_language", "stall_map_is_public"]

POEM_TABS = TabbedInterface(
    [
        ObjectList(_POEM, heading="Poem"),
        ObjectList(_ABOUT, heading="About"),
        ObjectList(_MEDIA, heading="Media"),
        ObjectList(_ORIGINAL, heading="Translation"),
        ObjectList(_VARIORUM, heading="Variorum"),
        ObjectList(
            [MultiFieldPanel([*_MENUS, SteeringPanel()], heading="Menus and scoring")],
            heading="Remix",
        ),
        ObjectList([*Page.promote_panels, *Page.settings_panels], heading="Promote"),
    ],
    base_form_class=PoemForm,
)
