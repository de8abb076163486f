"""Who may do what to a poem in the admin: Wagtail's own page permissions and locks."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from wagtail.permissions import page_permission_policy

from poems.models import PoemPage
from poems.models.copies import with_copies


def editable_poem(request: HttpRequest, page_id: int) -> PoemPage:
    """The page's row, if the user may edit it. An alias is steered through its original."""
    page: PoemPage = get_object_or_404(PoemPage, pk=page_id, alias_of=None)
    if not page.permissions_for_user(request.user).can_edit():
        raise PermissionDenied
    return page


def is_locked(request: HttpRequest, page: PoemPage) -> bool:
    lock = page.get_lock()
    return bool(lock and lock.for_user(request.user))


def may_publish(request: HttpRequest, page: PoemPage) -> bool:
    return bool(page.permissions_for_user(request.user).can_publish())


def editable_poems(user: Any) -> Any:
    allowed = page_permission_policy.instances_user_has_permission_for(user, "change")
    return PoemPage.objects.filter(pk__in=allowed.values("pk"))


def edits_pages(user: Any) -> bool:
    return bool(page_permission_policy.user_has_any_permission(user, ["add", "change"]))


def may_show_again(request: HttpRequest, page: PoemPage) -> bool:
    """Lifting a veto or reopening a word is a kind of publishing, if any copy is live."""
    return may_publish(request, page) or not any(each.live for each in with_copies(page))
