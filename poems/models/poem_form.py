"""The parts of a poem's edit form that Wagtail does not make by itself."""

from functools import partial
from typing import Any

from django import forms
from django.utils.html import format_html
from wagtail.admin.compare import TextFieldComparison, diff_text
from wagtail.admin.forms import WagtailAdminPageForm
from wagtail.admin.panels import Panel

from poems.languages import NAMES
from poems.models import steering


class PoemForm(WagtailAdminPageForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # An imported poem may carry a finer tag than the list has.
        names = {self.instance.language: self.instance.language, **NAMES}
        choices = sorted(names.items(), key=lambda choice: choice[1])
        self.fields["language"].widget = forms.Select(choices=choices)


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
