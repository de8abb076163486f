"""Queries that do not grow with the site, and pages kept ready that never outlive a change."""

import gzip

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from wagtail.models import PageViewRestriction

from poems.actions.prune_results import prune_results
from poems.actions.steer import withdraw
from poems.models import Job, ModelProposal, ScoreChunk, SiteSettings
from tests.pages import (
    MENUS,
    TEXT,
    cite,
    edit,
    give_table,
    make_collection,
    make_poem,
    make_site,
    save_remix,
)


def test_no_page_makes_more_queries_on_a_larger_site(log_in):
    moderator, poems = log_in("Moderators"), []

    def queries_after_adding(count):
        for number in range(len(poems), len(poems) + count):
            poems.append(
                page := make_poem(f"{TEXT} {number}", f"Kettle {number}", poet=f"Poet {number % 2}")
            )
            give_table(page)
            save_remix(page, "1.0.0")
            if number % 2:
                edit(page, publish=False, published_text=f"A draft {number}")
        addresses = {
            "poem": poems[1].url,
            "collection": make_collection(f"Of {len(poems)}", poems).url,
            "index": "/poems/",
            "poet": "/poets/poet-0/",
            "search": "/search/?q=kettle",
            "home": "/",
            "feed": "/feed/",
            "scoring": "/admin/poems/reports/scoring/",
            "choices": "/admin/poems/reports/choices/",
            "listing": f"/admin/pages/{poems[0].get_parent().pk}/",
        }
        counts = {}
        for name, address in addresses.items():
            moderator.get(address)
            with CaptureQueriesContext(connection) as queries:
                assert moderator.get(address).status_code == 200
            counts[name] = len(queries)
        return counts

    assert queries_after_adding(3) == queries_after_adding(5)


def test_a_kept_page_is_compressed_has_an_etag_and_follows_every_change(transactional_db, client):
    make_site()
    page, other = make_poem(poet="The Poet"), make_poem("Rain", "Neighbour")
    give_table(page)
    make_collection("Issue", [page, other])
    for address in (page.url, f"{page.url}remix/"):
        plain = client.get(address)
        with CaptureQueriesContext(connection) as queries:
            packed = client.get(address, headers={"Accept-Encoding": "gzip"})
        assert not any("modelproposal" in each["sql"] for each in queries)
        assert gzip.decompress(packed.content) == plain.content
        assert client.get(address, headers={"If-None-Match": plain["ETag"]}).status_code == 304

    def rename_poet():
        poet = page.contributors.get().person
        poet.title = "Renamed"
        poet.save_revision().publish()

    def block():
        site = SiteSettings.load()
        site.blocked_words = "smoke"
        site.save()

    changes = {
        "sings": lambda: withdraw(page, ("cools", "sings"), None),
        "smoke": block,
        "The Poet": rename_poet,
        "Neighbour": lambda: PageViewRestriction.objects.create(
            page=other, restriction_type="login"
        ),
        "knocks": lambda: give_table(page, {"cools": ["waits"]}),
        "beside": lambda: edit(page, published_text="Gone"),
    }
    for word, change in changes.items():
        assert word in client.get(page.url).text
        change()
        assert word not in client.get(page.url).text


@pytest.mark.usefixtures("site")
def test_pruning_keeps_what_a_revision_a_remix_or_a_citation_needs(client):
    page, gone = make_poem(), make_poem(f"{TEXT} Gone", "Gone")
    superseded = give_table(page, {"cools": ["a"]})
    saved = give_table(page, {"cools": ["b"]})
    remix = save_remix(page, "1")
    cited = give_table(page, {"cools": ["c"]})
    cite(client, page)
    of_old_revision = give_table(page, MENUS)
    current = give_table(edit(page, published_text=f"{TEXT} Again"))
    give_table(gone)
    gone.delete()
    ScoreChunk.objects.create(key="finished", scores={})
    expected = {"tables": 2, "pieces of finished work": 1}
    assert +prune_results(dry_run=True) == expected
    assert ModelProposal.objects.filter(pk=superseded.pk).exists()
    assert +prune_results() == expected
    assert set(ModelProposal.objects.all()) == {saved, cited, of_old_revision, current}
    assert client.get(remix.get_absolute_url()).status_code == 200

    make_poem("Being scored", "Busy")
    ScoreChunk.objects.create(key="in use", scores={})
    assert (+prune_results(), Job.objects.filter(state="queued").count()) == ({}, 1)
