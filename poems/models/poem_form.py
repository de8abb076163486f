"""The parts of a poem's edit form that Wagtail does not make by itself."""

from functools import partial
from typing import Any

from django import forms
from django.utils.html import format_html
from wagtail.admin.compare import TextFieldComparison, diff_text
from wagtail.admin.forms import WagtailAdminPageForm
from wagtail.admin.panels import Panel

from poems.models import steering
from poems.models.languages import language_choices
from poems.variorum.checks import annotation_faults, witness_faults
from poems.variorum.edition import Witness


class PoemForm(WagtailAdminPageForm):
    consent_shown = forms.CharField(required=False, widget=forms.HiddenInput)
    """What the open page last knew, so that it cannot lift a refusal that it has never shown."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["language"].widget = forms.Select(
            choices=language_choices(self.instance.language)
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
