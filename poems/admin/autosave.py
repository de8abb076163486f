"""Every page's edit view, made safe against an autosave that crosses with Publish."""

from typing import Any

from django.db import transaction
from django.http import HttpRequest
from wagtail.admin.views.pages import edit
from wagtail.admin.viewsets.pages import PageViewSet
from wagtail.models import Page


class EditView(edit.EditView):
    """Autosave writes a draft's whole row as it read it, which would undo a publishing in between.

    With the row locked first, it either comes before the publishing or is refused as out of date.
    """

    def dispatch(self, request: HttpRequest, page_id: int, **kwargs: Any) -> Any:
        if request.method != "POST" or not self.expects_json_response:
            return super().dispatch(request, page_id, **kwargs)
        with transaction.atomic():
            Page.objects.select_for_update().filter(pk=page_id).first()
            return super().dispatch(request, page_id, **kwargs)


class AnyPageViewSet(PageViewSet):
    edit_view_class = EditView
