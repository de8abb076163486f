"""A page's addresses outlast a new slug and a move."""

import pytest
from wagtail.contrib.redirects.models import Redirect
from wagtail.models import Page, PageViewRestriction

from poems.actions.set_up_site import publish_under, section
from poems.models import PoemIndexPage
from tests.pages import edit, give_table, make_collection, make_poem, remix_form

pytestmark = pytest.mark.usefixtures("site")


@pytest.fixture
def rename(django_capture_on_commit_callbacks):
    def renamed(page, slug):
        page = Page.objects.get(pk=page.pk).specific
        page.slug = slug
        with django_capture_on_commit_callbacks(execute=True):
            page.save_revision().publish()
        return Page.objects.get(pk=page.pk).specific

    return renamed


def leads_to(client, address):
    reply = client.get(address)
    return reply.headers.get("Location", reply.status_code)


def test_every_route_follows_a_renamed_page_with_its_query(client, rename):
    poem = make_poem(slug="été", poet="Poet")
    for page in (poem, make_collection("Shelf", [poem]), poem.people[0]):
        old, new = page.url, rename(rename(page, "between"), "née").url
        for route in (each.callback.route for each in page.routes):
            tail = f"{route.address}?format=csv&witness=%C3%89"
            assert leads_to(client, old + tail) == new + tail
        assert leads_to(client, f"{old}nothing/") == 404


def test_no_browser_keeps_a_redirect_that_renaming_back_would_turn_into_a_loop(client, rename):
    old = (page := make_poem()).url
    rename(page, "steam")
    for address in (old, f"{old}variorum/"):
        reply = client.get(address)
        assert (reply.status_code, reply["Cache-Control"]) == (301, "no-cache")
    assert leads_to(client, rename(page, "kettle").url) == 200


def test_an_open_page_can_still_save_a_remix(client, rename):
    give_table(page := make_poem())
    sent = remix_form(page, "1.0.0")
    rename(page, "new")
    assert client.post(f"{page.url}save/", sent, follow=True).status_code == 201


def test_routes_follow_a_move_and_a_renamed_section(client, rename, site, monkeypatch):
    monkeypatch.setattr("poems.actions.keep_old_addresses._AT_ONCE", 2)
    page, _, _ = make_poem(), make_poem(title="Other"), make_poem(title="Draft", live=False)
    rename(section(PoemIndexPage), "verse")
    assert set(Redirect.objects.values_list("old_path", flat=True)) == {
        "/poems",
        "/poems/kettle",
        "/poems/other",
    }
    site.refresh_from_db()
    archive = publish_under(site, PoemIndexPage(title="Archive"))
    Page.objects.get(pk=page.pk).move(archive, "last-child")
    for old in ("poems", "verse"):
        assert leads_to(client, f"/{old}/kettle/embed/") == "/archive/kettle/embed/"


def test_a_page_that_has_the_address_now_answers_for_itself(client, rename):
    rename(rename(make_poem(), "new"), "kettle")
    assert leads_to(client, "/poems/kettle/remix/") == 404
    give_table(make_poem("Steam", slug="new"), {"Steam": ["Mist"]})
    assert leads_to(client, "/poems/new/stalls/") == 404
    assert client.get("/poems/new/remix/").json()["text"] == "Steam"


def test_an_old_address_waits_while_its_page_is_taken_down(client, rename):
    page = rename(make_poem(), "second")
    page.unpublish()
    assert {leads_to(client, f"/poems/kettle/{route}") for route in ("", "embed/")} == {404}
    rename(page, "third")
    for old in ("kettle", "second"):
        assert leads_to(client, f"/poems/{old}/embed/") == "/poems/third/embed/"


def test_an_old_embed_of_a_private_poem_is_still_private(client, rename):
    page = rename(edit(make_poem()), "new")
    PageViewRestriction.objects.create(page=page, restriction_type="password", password="x")
    assert client.get("/poems/kettle/embed/", follow=True).status_code == 403
