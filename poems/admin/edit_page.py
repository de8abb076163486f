"""A poem's edit page: Wagtail's own, with the scoring panel and the rules of a refusal."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from wagtail.admin.views.pages.edit import EditView
from wagtail.admin.views.pages.revisions import RevisionsRevertView
from wagtail.admin.viewsets.pages import PageViewSet

from poems.actions.record_consent import lift_refusal
from poems.admin.messages import refusal_lifted, refusal_recorded
from poems.admin.scoring_panel import ScoringSidePanel
from poems.models import PoemPage
from poems.models.consent import Consent


class PoemEditView(EditView):
    def get_side_panels(self) -> Any:
        panels = super().get_side_panels()
        # An autosave's reply redraws the panels that it lists; this one keeps itself up to date.
        if not self.expects_json_response and not self.page.alias_of_id:
            panels.append(ScoringSidePanel(self.page, self.request))
        return panels

    def form_valid(self, form: Any) -> HttpResponse:
        page, was_refused = self.page, form.initial["consent"] == Consent.REFUSED
        would_lift = was_refused and page.consent != Consent.REFUSED
        obstacle = self._obstacle_to_lifting(form) if would_lift else ""
        if would_lift and not obstacle:
            lift_refusal(page, page.consent, page.consent_note, self.request.user)
        response: HttpResponse = super().form_valid(form)
        # An autosave's message waits for the next page that the editor opens.
        if obstacle:
            messages.warning(self.request, f"The poet’s refusal still holds. {obstacle}")
        elif would_lift:
            messages.success(self.request, refusal_lifted(page))
        elif not was_refused and page.consent == Consent.REFUSED:
            messages.success(self.request, refusal_recorded(page))
        return response

    def _obstacle_to_lifting(self, form: Any) -> str:
        if not self.page_perms.can_publish():
            return "Only someone who may publish the poem can lift it."
        if self.is_reverting or self.page.consent not in Consent.values:
            return "To lift it, change the consent on the poem’s edit page."
        if form.cleaned_data["consent_shown"] not in ("", Consent.REFUSED):
            return "It was recorded after you opened the page."
        return ""


class PoemRevertView(PoemEditView, RevisionsRevertView):
    pass


class PoemViewSet(PageViewSet):
    model = PoemPage
    edit_view_class = PoemEditView
    revisions_revert_view_class = PoemRevertView
