from typing import Any

from django.urls import reverse
from django.views.generic import TemplateView
from wagtail.admin.views.generic.base import WagtailAdminTemplateMixin


class AdminPage(WagtailAdminTemplateMixin, TemplateView):
    """A page of the admin, under the page that it is about if `draft` is set."""

    draft: Any = None

    def get_breadcrumbs_items(self) -> list[dict[str, str]]:
        here = {"url": "", "label": self.page_title}
        if self.draft is None:
            return [*self.breadcrumbs_items, here]
        editing = reverse("wagtailadmin_pages:edit", args=[self.draft.pk])
        return [
            *self.breadcrumbs_items,
            {"url": editing, "label": self.draft.title},
            {**here, "sublabel": self.draft.title},
        ]
