"""What a save queues, and what a page then serves."""

from datetime import timedelta

import pytest
from django.utils import timezone

from poems.models import Job, ModelProposal, PoemPage
from tests.pages import TEXT, edit, give_table, make_poem, remix_form

pytestmark = pytest.mark.usefixtures("site")


def queued():
    return sorted(job.request["text"] for job in Job.objects.filter(state="queued"))


def test_publishing_queues_the_text_without_its_marks():
    make_poem("*cold* rain")
    assert queued() == ["cold rain"]
    assert Job.objects.due().count() == 1


def test_a_plain_save_queues_too_and_normalises():
    page = make_poem("rain")
    page.published_text = "  snow \r\nfalls\r\n"
    page.save()
    assert PoemPage.objects.get().published_text == "  snow\nfalls"
    assert "  snow\nfalls" in queued()


@pytest.mark.parametrize(
    "change",
    [
        {"title": "Other"},
        {"epigraph": "x"},
        {"note": "x"},
        {"published_text": TEXT.replace("*", "")},
    ],
)
def test_a_change_outside_the_scored_text_queues_nothing(change):
    page = make_poem()
    proposal = give_table(page)
    assert edit(page, **change).current_proposal == proposal
    assert queued() == []


def test_a_changed_recipe_queues_a_job_and_the_old_table_serves_meanwhile():
    page = make_poem()
    old = give_table(page)
    page = edit(page, budget="quick")
    assert (len(queued()), page.current_proposal) == (1, old)
    new = give_table(page, {"door": ["gate"]})
    assert page.current_proposal == new
    assert edit(page, budget="auto").current_proposal == old


def test_with_the_switch_off_no_model_sees_the_poem(client):
    page = make_poem(remix_enabled=False)
    assert not Job.objects.exists()
    give_table(make_poem(title="Twin"))
    assert client.get(f"{page.url}remix/").status_code == 404
    assert "sings" not in client.get(page.url).text


def test_turning_the_switch_off_withdraws_the_job():
    edit(make_poem(), remix_enabled=False)
    assert not Job.objects.exists()


def test_an_edited_poem_never_shows_its_old_alternatives(client):
    page = make_poem()
    give_table(page)
    assert "sings" in client.get(page.url).text
    page = edit(page, published_text=TEXT + " Yet.")
    assert client.get(f"{page.url}remix/").status_code == 404
    assert "sings" not in client.get(page.url).text
    assert "being scored" in client.get(page.url).text


def test_reverting_finds_the_table_again_without_scoring():
    page = make_poem()
    proposal, first = give_table(page), page.live_revision
    edit(page, published_text="another text")
    first.as_object().save_revision(previous_revision=first).publish()
    assert PoemPage.objects.get().current_proposal == proposal
    assert queued() == []


def test_scoring_a_draft_leaves_the_live_remix_alone(client):
    page = make_poem()
    give_table(page)
    before = client.get(f"{page.url}remix/").json()
    page = edit(page, publish=False, published_text="a draft about rain")
    assert queued() == ["a draft about rain"]
    give_table(page.get_latest_revision_as_object(), {"rain": ["hail"]})
    assert client.get(f"{page.url}remix/").json() == before


def test_a_draft_supersedes_earlier_drafts_but_not_the_live_or_scheduled_text():
    page = make_poem("live")
    edit(page, published_text="scheduled", go_live_at=timezone.now() + timedelta(days=1))
    for text in ("draft one", "draft two"):
        edit(page, publish=False, published_text=text)
    assert queued() == ["draft two", "live", "scheduled"]


def test_a_draft_waits_until_it_has_rested_or_is_published():
    page = make_poem(live=False)
    assert (Job.objects.count(), Job.objects.due().count()) == (1, 0)
    page.latest_revision.publish()
    assert Job.objects.due().count() == 1


def test_an_empty_draft_queues_nothing():
    page = make_poem(live=False)
    page.published_text = ""
    page.save_revision(clean=False)
    assert not Job.objects.exists()


def test_pages_with_one_text_share_a_job_until_the_last_is_deleted():
    page = make_poem()
    copy = page.copy(update_attrs={"slug": "copy"})
    assert Job.objects.get().pages.count() == 2
    page.delete()
    assert Job.objects.count() == 1
    copy.delete()
    assert not Job.objects.exists()


def test_another_language_publishes_unscored_until_an_editor_says_otherwise(client):
    page = make_poem("La pluie tombe", language="fr")
    assert "not set up for French" in client.get(page.url).text
    assert not Job.objects.exists()
    edit(page, score_any_language=True)
    assert Job.objects.get().request["language"] == "fr"


def test_the_three_origins_are_separate_attributes(client):
    page = make_poem()
    proposal = give_table(page)
    client.post(f"{page.url}save/", remix_form(page, "1.0.0"))
    page.live_revision.publish()
    page = PoemPage.objects.get()
    assert page.published_text == TEXT
    assert list(page.model_proposals) == [proposal]
    assert page.reader_selections.get().choices == [1, 0, 0]
    with pytest.raises(TypeError, match="cannot be changed"):
        ModelProposal.objects.get().save()
