"""Try a word: weighing, keeping and offering a writer's own words."""

import pytest
from django.urls import reverse

from poems.models import Job, PoemPage
from scoring.authorship import MODEL_BYLINE, all_by_a_model
from scoring.document import all_menus
from tests.pages import WORDS, edit, give_table, make_poem, remix_form, run_jobs
from tests.poems.admin.test_steering import act, served, words
from tests.reference import plain_score

POEM = "The tide has left the *harbour floor*\nas wet as any cellar door."


class Writer:
    def __init__(self, client, page, runner):
        self.client, self.pk, self.runner = client, page.pk, runner
        self.address = reverse("poems_admin:trying", args=[page.pk])

    @property
    def draft(self):
        return PoemPage.objects.get(pk=self.pk).get_latest_revision_as_object()

    def ask(self, place, *tried):
        start = self.draft.text.index(place)
        sent = {"start": start, "end": start + len(place), "words": "\r\n".join(tried)}
        news = self.client.post(self.address, {**sent, "checksum": self.draft.checksum}).json()
        self.trial = news.get("trial")
        return news

    def news(self):
        return self.client.get(self.address, {"trial": self.trial})

    def weigh(self, place, *tried):
        self.ask(place, *tried)
        while Job.objects.get(request_key=self.trial).is_active:
            self.runner.run_slice()
        return self.news().context["rows"]

    def press(self, **button):
        return self.client.post(self.address, {"trial": self.trial, **button}, follow=True).text


@pytest.fixture
def writer(log_in, runner):
    return Writer(log_in("Moderators"), make_poem(POEM, budget="quick"), runner)


def test_a_writer_s_words_are_weighed_exactly_beside_the_model_s(writer, tiny):
    own, shore, phrase, *proposed = writer.weigh("floor", " shore ", "", "mud  and weed", "floor")
    assert [row["text"] for row in (own, shore, phrase)] == ["floor", "shore", "mud and weed"]
    assert len(proposed) >= 3
    for row in (own, shore, phrase, *proposed):
        expected = plain_score(tiny.load().recipe, writer.draft.text.replace("floor", row["text"]))
        assert row["score"] == pytest.approx(expected, abs=0.005)
    assert (shore["beats"], shore["rhymes_with"], phrase["rhymes_with"]) == ([True], ["door"], [])
    assert "A longer phrase pays for its length" in writer.news().json()["html"]


def test_they_are_weighed_in_the_first_slice_however_long_the_queue(writer):
    for number in range(3):
        make_poem(f"{POEM} {number}")
    writer.ask("floor", "shore")
    writer.runner.run_slice()
    assert [row["text"] for row in writer.news().context["rows"]][:2] == ["floor", "shore"]


def test_a_phrase_is_weighed_beside_the_model_s_words_within_it(log_in, runner):
    page = make_poem()
    give_table(page, words=WORDS)
    writer = Writer(log_in("Editors"), page, runner)
    act(writer.client, page, "veto", word="cools", option="sings")
    rows = writer.weigh("kettle cools", "pot boils")
    assert [row["text"] for row in rows[1:]] == [
        "pot boils",
        "oven cools",
        "lamp cools",
        "kettle waits",
    ]
    assert not any(row["may_offer"] for row in rows)
    writer.press(keep="kettle waits")
    draft = writer.draft
    (span,) = (each for each in draft.authorship_spans if each["by"] == "model")
    assert draft.text[span["start"] : span["end"]] == "waits"


def test_keep_writes_into_the_draft_alone_with_its_italics(writer, client):
    writer.weigh("floor", "sh*re <b>")
    assert "&lt;b&gt;" in writer.news().json()["html"]
    assert "is in the draft" in writer.press(keep="sh*re <b>")
    assert writer.draft.published_text == POEM.replace("floor", r"sh\*re <b>")
    assert writer.draft.authorship == {}
    assert PoemPage.objects.get().published_text == POEM
    assert "edited meanwhile" in writer.press(keep="sh*re <b>")


def test_a_model_s_word_that_is_kept_is_credited_to_the_model(writer, client, tiny):
    proposal = writer.weigh("wet")[1]["text"]
    writer.press(keep=proposal)
    act(writer.client, writer.draft, "publish")
    assert f'<span class="by-model">{proposal}</span>' in client.get(writer.draft.url).text
    assert writer.draft.authorship_spans[1]["model"] == tiny.folder()
    page = writer.draft
    give_table(page, {proposal: ["dry"], "door": ["gate"]})
    labels = [menu["options"][0].get("by") for menu in all_menus(served(client, page))]
    assert labels == ["model", None]
    address = client.post(f"{page.url}save/", remix_form(page, "0.1")).json()["url"]
    edit(page, published_text="Another text", authorship={})
    assert f'<span class="by-model">{proposal}</span>' in client.get(address).text


def test_keeping_a_word_in_a_sample_leaves_the_rest_the_model_s(log_in, runner):
    text = POEM.replace("*", "")
    page = make_poem(text, poet=MODEL_BYLINE, budget="quick", authorship=all_by_a_model(text))
    writer = Writer(log_in("Moderators"), page, runner)
    writer.press(keep=writer.weigh("wet")[1]["text"])
    assert [span["by"] for span in writer.draft.authorship_spans] == ["model"] * 3


def test_a_writer_s_word_that_the_model_brings_back_is_still_the_writer_s(writer):
    writer.weigh("wet", "*dank*")
    writer.press(keep="dank")
    give_table(writer.draft, {"dank": ["wet"]})
    writer.weigh("dank")
    assert "a model wrote" not in writer.press(keep="wet")
    assert (writer.draft.published_text, writer.draft.authorship_spans) == (POEM, [])


def test_nothing_can_be_offered_for_a_closed_word(writer):
    act(writer.client, writer.draft, "close", start=writer.draft.text.index("wet"))
    writer.weigh("wet", "dank")
    assert "is closed" in writer.press(offer="dank")
    assert "offers" not in writer.draft.steering


def test_an_offer_reaches_readers_as_the_editor_s_once_it_is_published(writer, client, runner):
    twin = make_poem(POEM, "Twin", budget="standard")
    writer.weigh("wet", "dank")
    writer.press(offer="dank")
    assert "in that menu already" in writer.press(offer="dank")
    Job.objects.filter(pages=twin).delete()
    run_jobs(runner)
    page = writer.draft
    assert "dank" not in client.get(f"{page.url}remix/").text
    act(writer.client, page, "publish")
    assert words(served(client, page))["wet"][0] == "dank"
    options = [each for menu in all_menus(served(client, page)) for each in menu["options"]]
    assert [each["origins"] for each in options if each["text"] == "dank"] == [["editor"]]
    assert 'type="editor-offer" resp="#editor"' in client.get(f"{page.url}tei/").text
    assert "the editor’s offer" in client.get(f"{page.url}variorum/").text
    assert words(served(client, twin))["wet"][0] == ""  # It shares the result, but not the offer.
    act(writer.client, page, "take-back", start=page.text.index("wet"), option="dank")
    act(writer.client, page, "publish")
    assert "dank" not in client.get(f"{page.url}remix/").text


def test_a_refusal_stops_a_trial_at_any_point(writer):
    writer.weigh("floor", "shore")
    finished = writer.trial
    job = Job.objects.get(request_key=finished)
    act(writer.client, writer.draft, "refuse")
    assert "No model may see" in writer.news().json()["error"]
    assert "No model may see" in writer.press(keep="shore")
    assert "No model may see" in writer.ask("floor", "shore")["error"]
    assert "has declined" in writer.client.get(writer.address).text
    Job.objects.filter(pk=job.pk).restart()
    writer.runner.run_slice()
    assert Job.objects.values_list("state", "document").get(pk=job.pk) == ("failed", None)


@pytest.mark.parametrize(
    ("place", "tried", "error"),
    [
        ("ide", ["x"], "Choose a word"),
        ("floor\nas", ["x"], "one line"),
        ("floor", [str(n) for n in range(13)], "at most 12"),
        ("floor", ["x" * 201], "at most 200"),
        ("floor", ["a\0b"], "control character"),
    ],
)
def test_bad_input_is_named(writer, place, tried, error):
    assert error in writer.ask(place, *tried)["error"]


def test_only_those_who_may_edit_can_try_and_each_sees_their_own(writer, log_in):
    writer.weigh("floor", "shore")
    assert log_in("Nobody").post(writer.address).status_code == 302
    other = log_in("Editors").get(writer.address, {"trial": writer.trial})
    assert "shore" not in other.text


def test_a_locked_poem_can_be_tried_but_not_changed(writer, log_in):
    PoemPage.objects.update(locked=True, locked_by=log_in("Editors").user)
    writer.weigh("floor", "shore")
    assert "Keep" not in writer.news().json()["html"]
    assert "locked" in writer.press(keep="shore")
    assert writer.draft.published_text == POEM


def test_switching_form_off_takes_the_marks_away_at_once(writer, client, runner):
    run_jobs(runner)
    assert '"keeps"' in client.get(f"{writer.draft.url}remix/").text
    page = edit(writer.draft, marks_form=False)
    assert not any(key in client.get(f"{page.url}remix/").text for key in ('"keeps"', '"form":['))
