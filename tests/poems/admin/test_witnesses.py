"""A poem's edit form, posted as the open page posts it."""

import pytest
from django.urls import reverse
from lxml import html
from wagtail.actions.revert_to_page_revision import RevertToPageRevisionAction

from poems.models import Annotation, PoemPage, Witness
from tests.pages import edit, make_poem
from tests.poems.variorum.test_collation import FOUR

SCRAP = "Two for a bone\nThree when it rains"


class OpenPage:
    def __init__(self, client, page):
        self.client, self.address = client, reverse("wagtailadmin_pages:edit", args=[page.pk])
        self.read(client.get(self.address))

    def read(self, response):
        form = html.fromstring(response.text).get_element_by_id("page-edit-form")
        self.fields = {name: value.removeprefix("\n") for name, value in form.form_values()}
        self.fields = {name: self.fields[name] for name in self.fields if "__prefix__" not in name}
        self.fields |= {f"{name}-id": "" for name in self.rows() if f"{name}-id" not in self.fields}

    def rows(self):
        names = ("witnesses", "annotations")
        return [
            f"{name}-{n}" for name in names for n in range(int(self.fields[f"{name}-TOTAL_FORMS"]))
        ]

    def autosave(self, is_answered=True, **fields):
        self.fields |= fields
        reply = self.client.post(
            self.address, self.fields, headers={"Accept": "application/json"}
        ).json()
        assert reply["success"]
        if is_answered:
            self.fields |= reply["field_updates"] | {"loaded_revision_id": reply["revision_id"]}
            self.fields["loaded_revision_created_at"] = reply["revision_created_at"]

    def publish(self, **fields):
        return self.client.post(self.address, self.fields | fields | {"action-publish": "1"})


def poem(live=True):
    scrap = Witness(siglum="F", transcription=SCRAP, extent="2-3", corrections="2 stone] bone")
    return make_poem(
        FOUR, live=live, witnesses=[scrap], annotations=[Annotation(line=4, text="Shut.")]
    )


def numbers():
    page = PoemPage.objects.get(live=True)
    witness = page.witnesses.get()
    return witness.extent, witness.corrections, page.annotations.get().line


@pytest.mark.parametrize("live", [True, False])
@pytest.mark.parametrize("is_answered", [True, False])
def test_numbers_follow_an_added_line_once_whether_or_not_the_autosave_has_answered(
    log_in, live, is_answered
):
    tab = OpenPage(log_in("Moderators"), poem(live))
    tab.autosave(is_answered, published_text=f"New\n{FOUR}")
    assert tab.fields["witnesses-0-extent"] == ("3-4" if is_answered else "2-3")
    assert tab.publish(published_text=f"Newer\nNew\n{FOUR}").status_code == 302
    assert numbers() == ("4-5", "4 stone] bone", 6)


def test_numbers_that_are_typed_anew_count_in_the_text_as_it_then_is(log_in):
    tab = OpenPage(log_in("Moderators"), poem())
    tab.autosave(published_text=f"New\n{FOUR}", **{"witnesses-0-extent": "3-5"})
    assert tab.publish(published_text=f"Newer\nNew\n{FOUR}").status_code == 302
    assert numbers() == ("4-6", "4 stone] bone", 6)


def test_a_removed_line_stops_the_publishing_until_it_is_put_back(log_in):
    tab = OpenPage(log_in("Moderators"), poem())
    tab.autosave(published_text="One for the morning")
    refused = tab.publish()
    assert refused.text.count("been removed") >= 3
    tab.read(refused)
    assert tab.publish(published_text=f"New\n{FOUR}").status_code == 302
    assert numbers() == ("3-4", "3 stone] bone", 5)


def test_numbers_follow_a_programs_edit(site):
    edit(poem(), published_text=f"New\n{FOUR}")
    assert numbers() == ("3-4", "3 stone] bone", 5)


def test_a_revert_brings_back_the_numbers_that_went_with_its_text(site):
    page = poem()
    first = page.save_revision()
    later = edit(page, published_text=f"New\n{FOUR}").get_latest_revision_as_object()
    later.witnesses = [Witness(siglum="F", transcription=SCRAP, extent="2-3")]
    later.save_revision().publish()
    page.refresh_from_db()
    RevertToPageRevisionAction(page, first).execute(skip_permission_checks=True).publish()
    assert numbers() == ("2-3", "2 stone] bone", 4)


@pytest.mark.parametrize("first", [{"witnesses-0-siglum": "A"}, {"numbering": ""}])
def test_publishing_during_a_new_witnesss_first_autosave_stores_it_once(log_in, first):
    tab = OpenPage(log_in("Moderators"), make_poem(FOUR, live=False))
    row = {"siglum": "A66", "transcription": "Two for a", "ORDER": "1", "id": ""}
    tab.fields |= {f"witnesses-0-{name}": value for name, value in row.items()}
    tab.autosave(False, **{"witnesses-TOTAL_FORMS": "1"}, **first)
    assert Witness.objects.count() == 1
    tab.publish(**{"witnesses-0-siglum": "A66", "witnesses-0-transcription": SCRAP})
    assert [(each.siglum, each.transcription) for each in Witness.objects.all()] == [("A66", SCRAP)]


def test_of_a_witness_that_is_stored_twice_the_newer_is_shown(site):
    page = make_poem(
        FOUR, witnesses=[Witness(siglum="A", transcription=each) for each in ("Old", "New")]
    )
    assert [each.transcription for each in page.transcribed_witnesses] == ["New"]


def test_the_preview_of_a_long_variorum_turns_its_pages(log_in):
    page = make_poem("\n".join(f"pool {n}" for n in range(1, 231)))
    tab = OpenPage(log_in("Moderators"), page)
    address = reverse("wagtailadmin_pages:preview_on_edit", args=[page.pk])
    tab.client.post(address, tab.fields)
    first = html.fromstring(tab.client.get(f"{address}?mode=variorum").text)
    second = tab.client.get(address + first.xpath("//a[@rel='next']/@href")[0]).text
    assert ("pool 230" in first.text_content(), "pool 230" in second) == (False, True)
