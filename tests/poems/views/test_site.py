import re
from functools import partial
from xml.etree import ElementTree

import pytest
from django.core.management import call_command
from django.template.loader import render_to_string
from wagtail.models import PageViewRestriction

from poems.actions.add_samples import add_samples
from poems.models import CollectionPage, Contributor, Job, ModelProposal, PoemPage, SiteSettings
from poems.models.listing import paginate
from tests.pages import edit, give_table, make_collection, make_poem, make_poet

pytestmark = pytest.mark.usefixtures("site")

ROUTES = ["", "remix/", "status/", "save/", "embed/", "download/"]


def titles(response):
    return re.findall(r'<li>\s*<a href="/poems/[^>]*>([^<]*)', response.text)


def test_no_migration_is_missing():
    call_command("makemigrations", "--check", "--dry-run")


def test_every_field_of_a_poem_shows(client):
    fields = {
        "epigraph": "*Festina* lente",
        "dedication": "for the night staff",
        "date": "about 1862",
        "rights": "CC0",
        "note": "A note.",
    }
    page = make_poem(poet="The Poet", title_origin="later", **fields)
    html = client.get(page.url).text
    for shown in [
        "<em>Festina</em> lente",
        *list(fields.values())[1:],
        "The Poet",
        "title was added later",
    ]:
        assert shown in html


def test_a_translator_is_credited_as_one():
    page = make_poem(poet="The Poet")
    page.contributors.create(person=make_poet("The Translator"), role="translator")
    assert page.attribution == "The Poet, translated by The Translator"


def test_a_poem_in_two_collections_keeps_one_address_and_has_neighbours_in_each(client):
    ash, elm, oak = (make_poem(name, title=name) for name in ("Ash", "Elm", "Oak"))
    draft = make_poem("Yew", title="Yew", live=False)
    first, second = (
        make_collection("First", [oak, draft, elm, ash]),
        make_collection("Second", [elm, oak]),
    )
    assert titles(client.get(first.url)) == ["Oak", "Elm", "Ash"]
    assert titles(client.get(second.url)) == ["Elm", "Oak"]
    links = re.findall(r'rel="(prev|next)" href="([^"]*)', client.get(elm.url).text)
    assert sorted(links) == [("next", ash.url), ("next", oak.url), ("prev", oak.url)]


def test_a_collection_is_paginated_in_order_and_lists_a_poem_once(client, monkeypatch):
    monkeypatch.setattr("poems.models.listing.paginate", partial(paginate, size=2))
    ash, elm, oak, yew = (make_poem(name, title=name) for name in ("Ash", "Elm", "Oak", "Yew"))
    PageViewRestriction.objects.create(page=yew, restriction_type="login")
    collection = make_collection("Trees", [oak, yew, oak, ash, elm, ash])
    assert titles(client.get(collection.url)) == ["Oak", "Ash"]
    assert titles(client.get(collection.url + "?page=2")) == ["Elm"]
    draft = collection.get_latest_revision_as_object()
    assert list(draft.listed()) == [oak.pk, ash.pk, elm.pk]


def test_a_poets_page_lists_their_poems(client):
    make_poem(title="Theirs", poet="The Poet")
    make_poem(title="Another’s")
    assert titles(client.get(make_poet("The Poet").url)) == ["Theirs"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        *(
            (query, True)
            for query in ["steam", "Blacksmith", "walking rain", "blacksmith kettle", 'rain" (*']
        ),
        *((query, False) for query in ["smoke", "unpublished", "", "\0", "'; --"]),
    ],
)
def test_search_covers_titles_poets_and_published_text_only(
    client, query, found, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        page = make_poem(title="Steam", poet="The Blacksmith")
        give_table(page)
        edit(page, publish=False, published_text="unpublished")
    assert titles(client.get("/search/", {"q": query})) == ["Steam"] * found


def test_an_overlong_search_is_refused(client):
    assert "up to 30 words" in client.get("/search/", {"q": "a " * 31}).text


def test_the_feed_and_sitemap_hold_published_poems(client):
    page = make_poem("\t<b>bold</b> & *slant*", title="<i>\x0bx", slug="marked", poet="The Poet")
    give_table(page, {"slant": ["proposed"]})
    make_poem(title="Draft", live=False)
    feed = client.get("/feed/").text
    (entry,) = ElementTree.fromstring(feed).findall("{*}entry")
    assert entry.findtext("{*}title") == "<i> x"
    assert (
        entry.findtext("{*}summary")
        == '<pre dir="auto">\t&lt;b&gt;bold&lt;/b&gt; &amp; <em>slant</em></pre>'
    )
    assert "proposed" not in feed
    sitemap = client.get("/sitemap.xml").text
    assert "/poems/marked/" in sitemap
    assert "draft" not in sitemap


@pytest.mark.parametrize("kind", ["password", "login"])
def test_a_private_poem_shows_through_no_route(client, kind):
    page = make_poem(title="Secret")
    give_table(page)
    alias = page.create_alias(update_slug="secret-alias")
    collection = make_collection("Shelf", [page, alias])
    PageViewRestriction.objects.create(page=page, restriction_type=kind, password="open")
    public = [
        "/",
        "/poems/",
        "/feed/",
        "/sitemap.xml",
        "/search/?q=beside",
        collection.url,
        alias.url,
    ]
    for address in [page.url + route for route in ROUTES] + public:
        assert not re.search(
            "kettle|sings|Secret|/secret.*</loc>", client.get(address, follow=True).text
        ), address


def test_link_previews_and_the_site_name(client):
    SiteSettings.objects.update(name="The Lantern")
    html = client.get(make_poem("one\n  two", poet="The Poet").url).text
    assert "<title>Kettle · The Lantern</title>" in html
    assert '<meta property="og:description" content="one / two">' in html
    assert '<meta property="og:title" content="Kettle · The Poet">' in html


def test_error_pages(client):
    response = client.get("/nowhere/")
    assert (response.status_code, "There is no page here" in response.text) == (404, True)
    assert "Something went wrong" in render_to_string("500.html")


def test_reading_sets_no_cookie_and_runs_under_a_strict_policy(client):
    page = make_poem()
    give_table(page)
    response = client.get(page.url)
    assert not response.cookies
    assert (
        "default-src 'none'; script-src 'self'; style-src 'self'"
        in response["Content-Security-Policy"]
    )
    assert "frame-ancestors 'none'" in response["Content-Security-Policy"]


def test_the_samples_are_labelled_unscored_and_shortest_first():
    add_samples()
    jobs = [job.scoring_request for job in Job.objects.due().order_by("priority", "id")]
    assert len(jobs) == PoemPage.objects.live().count() == 6
    assert CollectionPage.objects.get().entries.count() == 7
    assert [len(each.text) for each in jobs] == sorted(len(each.text) for each in jobs)
    assert jobs[0].budget == "quick"
    assert all("model-written sample" in page.note for page in PoemPage.objects.live())
    assert not ModelProposal.objects.exists()


def test_a_samples_words_are_marked_only_once_its_byline_does_not_tell(client):
    add_samples()
    page = PoemPage.objects.get(title="Low Water")
    assert "by-model" not in client.get(page.url).text
    page = edit(page, contributors=[Contributor(person=make_poet("Ann"))])
    assert 'class="by-model">The tide has gone' in client.get(page.url).text
    edit(page, published_text="The night is a house\nwith the door ajar")
    assert "by-model" not in client.get(page.url).text
