from typing import Any

from django import forms
from wagtail.admin.forms import WagtailAdminPageForm

from poems.languages import NAMES


class PoemForm(WagtailAdminPageForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # An imported poem may carry a finer tag than the list has.
        names = {self.instance.language: self.instance.language, **NAMES}
        choices = sorted(names.items(), key=lambda choice: choice[1])
        self.fields["language"].widget = forms.Select(choices=choices)
