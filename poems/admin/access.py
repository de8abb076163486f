"""The admin's own rules about a poem: Wagtail's locks, and what counts as publishing."""

from django.http import HttpRequest

from poems.models import PoemPage
from poems.models.copies import with_copies
from poems.serving.access import may_publish


def is_locked(request: HttpRequest, page: PoemPage) -> bool:
    lock = page.get_lock()
    return bool(lock and lock.for_user(request.user))


def may_show_again(request: HttpRequest, page: PoemPage) -> bool:
    """Lifting a veto or reopening a word is a kind of publishing, if any copy is live."""
    return may_publish(request.user, page) or not any(each.live for each in with_copies(page))
