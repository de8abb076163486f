"""A save never silently undoes another's."""

import re

import pytest
from django.apps import apps
from django.urls import reverse
from wagtail.models import Page

from poems.models import PoemPage
from poems.models.own_page import OwnPage
from tests.pages import make_poem
from tests.poems.admin.test_admin import submit

JSON = {"Accept": "application/json"}


def base_of(html):
    return dict(re.findall(r'name="(loaded_revision_\w+)" value="([^"]+)"', html))


def opened(client, page):
    return base_of(client.get(reverse("wagtailadmin_pages:edit", args=[page.pk])).text)


def draft_of(page):
    return PoemPage.objects.get(pk=page.pk).get_latest_revision_as_object().published_text


@pytest.mark.parametrize("button", [{}, {"action-publish": "1"}])
@pytest.mark.parametrize("headers", [None, JSON])
def test_the_later_editor_is_told_and_keeps_what_she_typed(log_in, button, headers):
    first, second, page = log_in("Editors"), log_in("Moderators"), make_poem()
    base = opened(second, page)
    submit(first, page, "The first’s", headers, **opened(first, page))
    refusal = submit(second, page, "The second’s", **base, **button).text
    assert f"{first.user.username} saved this page" in refusal
    assert "The second’s</textarea>" in refusal
    assert "w-autosave#save" not in refusal
    assert draft_of(page) == "The first’s"
    submit(second, page, "The second’s", **base_of(refusal), **button)
    assert draft_of(page) == "The second’s"


def test_a_button_pressed_during_her_own_autosave_is_no_conflict(log_in):
    editor, page = log_in("Editors"), make_poem()
    base = opened(editor, page)
    submit(editor, page, "Half", JSON, **base)
    submit(editor, page, "Half and half", **base)
    assert draft_of(page) == "Half and half"


def test_every_type_of_page_has_the_apps_rules_and_a_preview_before_it_is_saved(log_in):
    request = log_in("Editors").get("/admin/").wsgi_request
    kinds = [m for m in apps.get_models() if issubclass(m, Page) and m is not Page]
    assert all(issubclass(kind, OwnPage) for kind in kinds)
    home = Page.objects.get(depth=2)
    for kind in (each for each in kinds if each.is_creatable):
        page = kind(title="New", slug="new", depth=3, path=f"{home.path}0099")
        page.set_url_path(home)
        for mode, _ in page.preview_modes:
            assert page.make_preview_request(request, mode).status_code == 200, kind
