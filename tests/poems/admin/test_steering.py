"""The page of menus, and what its choices do for readers."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from wagtail.models import PageLogEntry

from poems.models import Job, ModelProposal, PoemPage, ScoreChunk, SiteSettings
from poems.worker.runner import Runner
from scoring.document import all_menus, numbered_menus, word_menus
from tests.pages import edit, give_table, make_poem, remix_form, run_jobs
from tests.reference import plain_score

POEM = "Winter keeps a house where water turned to stone,\nand people sleep"


@pytest.fixture
def moderator(log_in):
    return log_in("Moderators")


def act(client, page, action, **fields):
    page = PoemPage.objects.get(pk=page.pk)
    version = {
        "revision": page.latest_revision_id,
        "checksum": page.get_latest_revision_as_object().checksum,
    }
    return client.post(
        reverse("poems_admin:menus", args=[page.pk]),
        {"action": action, **version, **fields},
        follow=True,
    )


def status(client, page, action=None):
    address = reverse("poems_admin:scoring", args=[page.pk])
    return (client.post(address, {"action": action}) if action else client.get(address)).json()


def served(client, page):
    return client.get(f"{page.url}remix/").json()


def words(document):
    return {
        menu["options"][0]["text"]: [each["text"] for each in menu["options"][1:]]
        for menu in all_menus(document)
    }


def scored():
    return sum(len(chunk.scores) for chunk in ScoreChunk.objects.all())


def test_replacing_a_vetoed_option_in_a_full_table_scores_625_readings(runner, moderator, client):
    page = make_poem(POEM, budget="full")
    run_jobs(runner)
    before, document = scored(), page.current_proposal.document
    own = sum(len(menu["options"]) - 1 for menu in word_menus(document))
    assert 0 <= before - 3125 - own < 125 + 28  # The first table's, and the pairs tried.
    menu = numbered_menus(document)[2]
    word, *options = (each["text"] for each in menu["options"])
    act(moderator, page, "veto", word=word.lower(), option=options[1].lower())
    run_jobs(runner)
    assert scored() == before + 625
    act(moderator, page, "publish")
    expected = [options[0], *options[2:], menu["runners_up"][0]["text"]]
    assert sorted(words(served(client, page))[word]) == sorted(expected)
    assert "The editor vetoed 1 proposal" in client.get(page.url).text


def test_pins_and_closed_words_are_revisioned_logged_disclosed_and_follow_their_word(
    runner, moderator, client
):
    page = make_poem(POEM, budget="quick")
    run_jobs(runner)
    before = served(client, page)
    first = all_menus(before)[0]
    act(moderator, page, "close", start=first["start"])
    act(moderator, page, "pin", start=POEM.index("where"))
    run_jobs(runner)
    closed, *others = all_menus(served(client, page))
    assert (closed["closed"], others) == (True, all_menus(before)[1:])
    assert {option["text"] for option in closed["options"][1:]} == {""}
    act(moderator, page, "publish")
    page = edit(page, published_text="Nobody knows where.\n" + POEM)
    run_jobs(runner)

    menus = all_menus(served(client, page))
    assert [menu["start"] for menu in menus if menu.get("pinned")] == [page.text.rindex("where")]
    assert page.scoring_request.closed == (first["start"] + 20,)
    assert first["start"] + 20 not in [menu["start"] for menu in menus]
    assert "pinned 1 word open" in client.get(page.url).text
    assert "Pinned open: “where”" in [
        entry.message for entry in PageLogEntry.objects.filter(page=page)
    ]
    revisions = list(page.revisions.order_by("id").values_list("id", flat=True))
    comparison = moderator.get(
        reverse("wagtailadmin_pages:revisions_compare", args=[page.pk, revisions[0], revisions[-1]])
    )
    assert "pinned open" in comparison.text
    assert "pre-wrap" in comparison.text


def veto(moderator, page):
    act(moderator, page, "veto", word="rain", option="smoke")


def block(_moderator, _page):
    SiteSettings.objects.update(blocked_words="Smoke,\nrain")


@pytest.mark.parametrize("bar", [veto, block])
def test_a_barred_word_leaves_every_output_at_once(moderator, client, bar):
    page = make_poem()
    give_table(page)
    alias = page.create_alias(update_slug="alias")
    sent = remix_form(page, "1.3.0")
    saved = client.post(f"{page.url}save/", sent).json()["url"]
    older = page.live_revision
    bar(moderator, page)
    older.publish()

    for address in [
        saved,
        alias.url,
        *(page.url + route for route in ("", "remix/", "embed/", "download/")),
    ]:
        assert "smoke" not in client.get(address).text, address
    assert "[withdrawn]" in client.get(saved).text
    document = served(client, page)
    assert words(document)["rain"] == ["snow", "night", ""]
    assert document["passages"][0]["scores"].count(None) == 9
    assert client.post(f"{page.url}save/", sent).status_code == 400


def test_a_veto_can_be_lifted(moderator, client):
    page = make_poem()
    give_table(page)
    veto(moderator, page)
    act(moderator, page, "lift", word="rain", option="smoke")
    assert "smoke" in words(served(client, page))["rain"]


def test_the_worker_proposes_no_blocked_word_and_slurs_are_blocked_by_default(
    runner, moderator, client
):
    assert len(SiteSettings.load().blocked) > 30
    page = make_poem("Rain")
    run_jobs(runner)
    first, *rest = words(served(client, page))["Rain"]
    SiteSettings.objects.update(blocked_words=first)
    status(moderator, page, "retry")
    run_jobs(runner)
    assert words(served(client, page))["Rain"][:3] == rest


def test_held_proposals_wait_for_a_moderator(log_in, moderator, client):
    SiteSettings.objects.update(hold_for_approval=True)
    page, twin = make_poem(), make_poem(title="Twin")
    table = give_table(page).fingerprint
    editor = log_in("Editors")
    act(editor, page, "approve", table=table)
    act(moderator, page, "approve", table="another")
    for route in ("", "remix/", "embed/", "download/"):
        assert "sings" not in client.get(page.url + route).text
    assert "sings" in editor.get(reverse("wagtailadmin_pages:view_draft", args=[page.pk])).text
    act(moderator, page, "approve", table=table)
    assert "sings" in client.get(page.url).text
    assert "sings" not in client.get(twin.url).text


def test_a_proof_link_shows_the_draft_until_it_is_revoked(moderator, client):
    SiteSettings.objects.update(hold_for_approval=True)
    page = make_poem(live=False)
    give_table(page)
    act(moderator, page, "share")
    address = PoemPage.objects.get().proof_link.get_absolute_url()
    response = client.get(address)
    assert ("sings" in response.text, response["X-Robots-Tag"]) == (True, "noindex")
    act(moderator, page, "revoke")
    assert client.get(address).status_code == 404


def test_the_poets_wishes_hold(site, client):
    page = make_poem(allow_downloads=False)
    give_table(page)
    assert client.get(f"{page.url}download/").status_code == 404
    assert "download/" not in client.get(page.url).text
    edit(page, consent="refused", published_text="another text")
    assert client.get(f"{page.url}remix/").status_code == 404
    assert not Job.objects.exists()


def test_the_time_left_is_given_from_the_start_at_the_last_job_s_pace(runner, tiny):
    earlier = {"state": "done", "seconds": 500, "evaluated": 5000, "models_key": tiny.pair().key}
    Job.objects.create(request_key="earlier", request={}, **earlier)
    page = make_poem(POEM)
    while not (job := page.jobs.get()).evaluated:
        runner.run_slice(0)
    assert job.seconds_left == pytest.approx((job.total - job.done) / 10, rel=0.2)
    assert job.total > 2000


def test_the_panel_follows_a_job_through_cancel_and_retry(runner, moderator):
    page = make_poem(POEM)
    assert (status(moderator, page)["label"], status(moderator, page)["warning"][:20]) == (
        "Queued",
        "No worker is running",
    )
    while not ((state := status(moderator, page))["menus"] and "left" in state["detail"]):
        assert runner.run_slice(0)
    assert (state["label"], page.current_proposal) == ("Scoring", None)
    assert 0 < state["fraction"] < 1
    word, option = (each["text"].lower() for each in state["menus"][0][:2])
    act(moderator, page, "veto", word=word, option=option)
    assert status(moderator, page)["menus"] == state["menus"]
    page.unpublish()
    act(moderator, page, "budget", budget="quick")
    assert status(moderator, page, "cancel")["label"] == "Cancelled"
    assert not runner.run_slice(0)
    assert status(moderator, page, "retry")["label"] == "Queued"
    run_jobs(runner)
    assert status(moderator, page)["label"] == "Done"


def test_after_a_change_of_model_the_old_table_serves_until_the_new_is_ready(
    runner, tiny, moderator, client
):
    page = make_poem("Cold rain")
    run_jobs(runner)
    old = served(client, page)
    address = (
        reverse("wagtail_bulk_action", args=["wagtailcore", "page", "rescore"]) + f"?id={page.pk}"
    )
    assert "Score them again" in moderator.get(address).text
    moderator.post(address)
    newer = Runner("newer", tiny.pair("qwen2"))
    while ModelProposal.objects.count() == 1:
        assert served(client, page) == old
        assert newer.run_slice(0)
    assert served(client, page)["recipe"]["model"] == tiny.folder("qwen2")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"action": "pin", "start": 5}, "not a word"),
        ({"action": "pin"}, "Choose a word"),
        ({"action": "pin", "start": 4, "revision": 0}, "edited meanwhile"),
        ({"action": "veto", "word": "rain", "option": "rain"}, "no longer in the menus"),
        ({"action": "budget", "budget": "vast"}, "Choose one of"),
    ],
)
def test_a_bad_choice_changes_nothing(moderator, fields, cause):
    page = make_poem()
    give_table(page)
    assert cause in act(moderator, page, **fields).text
    assert page.revisions.count() == 1


def test_the_poets_brackets_are_weighed_and_nothing_is_proposed_there(runner, client):
    text = "\n".join(f"[salt / wood smoke / snow] line {n}" for n in range(7))
    page = make_poem(text, composed_alternatives=True)
    (table,) = served(client, page)["passages"]
    assert (table["scores"], len(table["unscored_menus"])) == (None, 7)
    run_jobs(runner)
    document = served(client, page)
    (table,) = document["passages"]
    assert (document["text"], len(table["menus"]), len(table["unscored_menus"])) == (text, 5, 2)
    assert {
        origin
        for menu in numbered_menus(document)
        for each in menu["options"]
        for origin in each["origins"]
    } == {"composed"}
    assert {menu["options"][0]["text"] for menu in word_menus(document)} == {"line"}
    reading = "\n".join(f"{'wood smoke' if n == 4 else 'salt'} line {n}" for n in range(7))
    assert table["scores"][1] == pytest.approx(plain_score(document["recipe"], reading), abs=0.005)


def test_brackets_and_proposals_share_a_table(runner, client):
    text = "[Cold / Warm] water and [salt / snow] winter"
    page = make_poem(text, composed_alternatives=True)
    run_jobs(runner)
    spans = [
        (text[menu["start"] : menu["end"]], menu["kind"])
        for menu in all_menus(served(client, page))
    ]
    assert spans == [
        ("[Cold / Warm]", "composed"),
        ("water", "proposed"),
        ("[salt / snow]", "composed"),
        ("winter", "proposed"),
    ]
    assert edit(page, composed_alternatives=False).current_proposal is None


def test_a_public_word_can_be_vetoed_under_another_draft_and_under_a_lock(moderator, client):
    page = make_poem()
    give_table(page)
    edit(page, published_text="scheduled", go_live_at=timezone.now() + timedelta(days=1))
    assert "Veto smoke for rain" in moderator.get(reverse("poems_admin:menus", args=[page.pk])).text
    veto(moderator, page)
    assert "smoke" not in client.get(page.url).text
    assert page.revisions.count() == 2


def test_a_veto_holds_in_a_copy_and_against_an_editor_who_may_not_publish(
    moderator, log_in, client
):
    page = make_poem()
    give_table(page)
    alias = page.create_alias(update_slug="alias")
    veto(moderator, page)
    act(log_in("Editors"), page, "lift", word="rain", option="smoke")
    copy = {
        "new_title": "Copy",
        "new_slug": "copy",
        "new_parent_page": page.get_parent().pk,
        "publish_copies": "on",
    }
    moderator.post(reverse("wagtailadmin_pages:copy", args=[page.pk]), copy)
    moderator.post(reverse("wagtailadmin_pages:convert_alias", args=[alias.pk]))
    pages = PoemPage.objects.live().filter(alias_of=None)
    assert [words(served(client, each))["rain"] for each in pages] == [["snow", "night", ""]] * 3


def test_a_blocked_word_covers_its_plurals_and_possessive(site, client):
    SiteSettings.objects.update(blocked_words="ash, lily, oak")
    page = make_poem("rain")
    give_table(page, {"rain": ["ashes", "Lilies", "oaks", "oak’s", "ashen"]})
    assert words(served(client, page))["rain"] == ["", "", "", "", "ashen"]
