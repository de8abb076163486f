"""A draft may be saved unfinished. What it lacks is named when it is published."""

from typing import Any

from django.core.exceptions import ValidationError
from wagtail.admin.forms import WagtailAdminPageForm


class DraftForm(WagtailAdminPageForm):
    def full_clean(self) -> None:
        self.instance.may_be_unfinished = self.is_deferred_validation
        super().full_clean()


class FinishedToPublish:
    """A mixin for pages with rules that join several fields."""

    base_form_class = DraftForm
    may_be_unfinished = False

    def lacks(self) -> dict[str, str]:
        """A message for each field that stands in the way of publishing."""
        raise NotImplementedError

    def clean(self) -> None:
        page: Any = super()
        page.clean()
        if not self.may_be_unfinished and (faults := self.lacks()):
            raise ValidationError(faults)
