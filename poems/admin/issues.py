"""An issue's form: choosing its pieces, and saying what goes out with it and what stays behind."""

from typing import Any

from django.contrib import messages
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from wagtail.admin.views.pages.create import CreateView
from wagtail.admin.viewsets.pages import PageViewSet
from wagtail.models import Page

from poems.actions.publish_together import Companion, Publisher, companions
from poems.admin.autosave import EditView
from poems.models import CollectionPage, EssayPage, PoemPage

_MOST_NAMED = 5


def list_pieces_together(pages: Any, request: Any) -> Any:
    """Wagtail's chooser shows one folder at a time, and forgets its ticks on the way to another."""
    kinds = (PoemPage, EssayPage)
    is_for_contents = request.GET.get("page_type") == ",".join(
        kind._meta.label_lower for kind in kinds
    )
    if not is_for_contents or request.resolver_match.url_name == "wagtailadmin_choose_page_search":
        return pages
    pieces = Page.objects.type(*kinds).defer_streamfields().specific()
    return pieces.order_by(F("first_published_at").desc(nulls_first=True), "path")


class PublishesWhole:
    """An issue with an unfinished poem is neither published nor scheduled."""

    request: HttpRequest
    action_name: str

    def form_valid(self, form: Any) -> HttpResponse:
        view: Any = super()
        if self.action_name != "publish":
            return view.form_valid(form)  # type: ignore[no-any-return]
        issue = form.save(commit=False)
        waiting = companions(issue, Publisher(self.request.user), form.parent_page)
        if unfinished := [each for each in waiting if each.fault]:
            for each in unfinished[:_MOST_NAMED]:
                form.add_error(
                    None, f"“{each.page.draft_title}” is not ready to publish. {each.fault}"
                )
            return view.form_invalid(form)  # type: ignore[no-any-return]
        response: HttpResponse = view.form_valid(form)
        self._report(waiting, CollectionPage.objects.get(pk=issue.pk).approved_schedule)
        return response

    def _report(self, waiting: list[Companion], is_scheduled: bool) -> None:
        if count := sum(1 for each in waiting if each.revision):
            verb = "will be" if is_scheduled else pluralize(count, "was,were")
            pages = f"{count} new page{pluralize(count)} of poems, essays and poets"
            messages.success(self.request, f"{pages} {verb} published with the issue.")
        if left := [each for each in waiting if each.obstacle]:
            named = "; ".join(
                f"“{each.page.draft_title}”, as {each.obstacle}" for each in left[:_MOST_NAMED]
            )
            more = f"; and {len(left) - _MOST_NAMED} more" if len(left) > _MOST_NAMED else ""
            messages.warning(self.request, f"Not published with the issue: {named}{more}.")


class CollectionCreateView(PublishesWhole, CreateView):
    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        self.page.is_issue = "issue" in request.GET
        response: HttpResponse = super().get(request, *args, **kwargs)
        return response


class CollectionEditView(PublishesWhole, EditView):
    pass


class CollectionViewSet(PageViewSet):
    model = CollectionPage
    add_view_class = CollectionCreateView
    edit_view_class = CollectionEditView
