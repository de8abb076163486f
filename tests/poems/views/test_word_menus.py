"""Word menus as readers get them: finished, on their way, saved, exported and withheld."""

import pytest
from django.urls import reverse

from poems.actions.prune_results import prune_results
from poems.models import Job, ReaderSelection
from scoring.document import word_menus
from tests.pages import (
    RECIPE,
    WORDS,
    edit,
    give_table,
    give_words_so_far,
    make_poem,
    remix_form,
    set_site,
)
from tests.poems.admin.test_steering import act, served, words


@pytest.fixture
def poem(site):
    page = make_poem()
    give_table(page, words=WORDS)
    return page


def save(client, poem, *chosen, choices="0.0.0"):
    written = [f"{poem.text.index(word)}:{other}" for word, other in chosen]
    return client.post(f"{poem.url}save/", remix_form(poem, choices, written))


def test_a_saved_remix_holds_choices_of_both_kinds(client, poem):
    address = save(client, poem, ("door", "gate"), ("kettle", "lamp"), choices="1.0.0").json()[
        "url"
    ]
    page = client.get(address)
    assert [each.text for each in page.context["substitutions"]] == ["lamp", "sings", "gate"]
    assert page.context["fragment"] == "#remix&w=8:lamp&w=15:sings&w=32:gate"
    tei = client.get(f"{address}tei/").text
    assert "<mentioned>gate</mentioned>" in tei
    assert '<numeric value="-202.000"' in tei


@pytest.mark.parametrize(
    "chosen", [[("door", "wall")], [("cools", "gate")], [("door", "gate"), ("door", "floor")]]
)
def test_a_word_that_is_not_on_offer_is_not_saved(client, poem, chosen):
    assert save(client, poem, *chosen).status_code == 400
    assert not ReaderSelection.objects.exists()


def test_a_veto_and_a_blocked_word_leave_word_menus_and_saved_remixes(client, poem, log_in):
    address = save(client, poem, ("door", "gate")).json()["url"]
    act(log_in("Editors"), poem, "veto", word="door", option="gate")
    set_site(blocked_words="oven")
    document = served(client, poem)
    assert (words(document)["door"], words(document)["kettle"]) == (["floor", ""], ["", "lamp"])
    assert "score" not in word_menus(document)[0]["options"][1]
    assert "[withdrawn]" in client.get(address).text
    assert save(client, poem, ("door", "gate")).status_code == 400


@pytest.mark.parametrize(
    "keep",
    [lambda poem: edit(poem, table_words_only=True), lambda _: set_site(table_words_only=True)],
)
def test_a_poem_or_the_site_can_be_kept_to_the_table(client, poem, keep):
    address = save(client, poem, ("door", "gate")).json()["url"]
    keep(poem)
    for route in ("", "remix/", "tei/", "download/", "remix/?partial=1"):
        assert "stairs" not in client.get(poem.url + route).text
    assert save(client, poem, ("hill", "stairs")).status_code == 400
    later = save(client, poem, choices="0.0.2").json()["url"]
    assert [each.text for each in client.get(later).context["substitutions"]] == ["knocks"]
    assert ">gate<" in client.get(address).text
    assert "stairs" not in client.get(f"{address}tei/").text


def test_the_variorum_shows_word_menus_only_when_asked(client, poem):
    plain = client.get(f"{poem.url}variorum/")
    assert ("knocks" in plain.text, "stairs" in plain.text) == (True, False)
    assert "without=word-menus" in plain.text
    assert "stairs" in client.get(f"{poem.url}variorum/?offered=word-menus&layer=word-menus").text
    assert "stairs" in client.get(f"{poem.url}tei/").text


def test_the_report_lists_the_word_menus_that_readers_chose_from(client, poem, log_in):
    save(client, poem, ("door", "gate"))
    report = log_in("Editors").get(reverse("poems_admin:choices_report")).text
    assert ("gate" in report, "stairs" in report) == (True, False)
    assert "9.0%" in report  # Two nats under the first of three options, and one under the second.


def test_menus_are_shown_as_they_are_scored(client, site):
    poem = make_poem()
    assert client.get(f"{poem.url}remix/?partial=1").status_code == 404
    give_words_so_far(poem, {"door": ["gate"]}, pending=["hill"])
    so_far = client.get(f"{poem.url}remix/?partial=1").json()
    assert (so_far["complete"], words(so_far)) == (False, {"door": ["gate"]})
    assert client.get(f"{poem.url}remix/").status_code == 404
    assert client.get(f"{poem.url}status/").json()["state"] == "scoring"
    assert client.get(poem.url).text.count('class="word"') == 2
    assert save(client, poem, ("door", "gate")).status_code == 201
    give_table(poem, words=WORDS)
    assert client.get(f"{poem.url}remix/?partial=1").json() == {
        **served(client, poem),
        "complete": True,
    }


@pytest.mark.parametrize(
    "withhold",
    [
        lambda poem: set_site(hold_for_approval=True),
        lambda poem: set_site(blocked_words="gate"),
        lambda poem: edit(poem, publish=False, consent="refused"),
        lambda poem: Job.objects.update(state=Job.State.FAILED),
    ],
)
def test_unfinished_menus_obey_what_finished_ones_do(client, site, withhold):
    poem = make_poem()
    give_words_so_far(poem, {"door": ["gate"]})
    withhold(poem)
    for route in ("", "remix/?partial=1", "embed/", "download/"):
        assert '"gate"' not in client.get(poem.url + route).text


def test_an_editor_s_preview_shows_unfinished_menus_that_await_approval(site, log_in):
    poem = make_poem()
    give_words_so_far(poem, {"door": ["gate"]})
    set_site(hold_for_approval=True)
    preview = log_in("Editors").get(reverse("wagtailadmin_pages:view_draft", args=[poem.pk]))
    assert '"gate"' in preview.text
    assert "data-scoring" in preview.text


def test_an_earlier_table_s_numbers_name_only_words_that_are_on_offer(client, poem):
    earlier = poem.current_proposal.fingerprint
    give_table(poem, WORDS, words={"cools": ["sings", "waits"]})
    set_site(blocked_words="waits")
    page = client.get(poem.url)
    numbering = page.context["document"]["earlier"][earlier]
    assert numbering == [[None, "15:sings", ""], [None, "", "", ""], [None, "", ""]]
    assert not any(word in page.text for word in ("waits", "smoke", "knocks"))


@pytest.mark.parametrize(("pipeline", "pruned"), [(2, 0), (3, 1)])
def test_pruning_keeps_a_table_that_links_name_by_number(site, monkeypatch, pipeline, pruned):
    monkeypatch.setitem(RECIPE, "pipeline", pipeline)
    give_table(poem := make_poem())
    give_table(poem, WORDS)
    assert prune_results()["tables"] == pruned
