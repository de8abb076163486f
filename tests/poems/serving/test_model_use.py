"""The site's choice of which poems a model may see, and of which links readers get."""

import pytest
import regex
from django.core.exceptions import ValidationError
from django.urls import reverse
from lxml import html

from poems.actions.request_map import request_text_map
from poems.loom.actions.start_loom import start_from_poem
from poems.loom.errors import LoomError
from poems.models import Job, PoemPage, Witness
from poems.worker.runner import Runner
from remixcms.checkup import models
from tests.pages import edit, give_table, make_collection, make_poem, run_jobs, save_remix, set_site
from tests.poems.admin.test_admin import submit


def waiting():
    return sorted(job.request["text"] for job in Job.objects.active())


def tabs(client, page):
    return html.fromstring(client.get(page.url).text).xpath("//nav[@class='views']/a/text()")


def test_with_models_off_nothing_is_queued_loaded_or_shown(site, client, log_in, monkeypatch):
    user, scored = log_in("Moderators").user, make_poem()
    give_table(scored)
    saved = save_remix(scored, "1.0.0").get_absolute_url()
    make_poem("Sleet", "Waiting")
    request_text_map("Pasted", "", user)
    set_site(model_use="off")
    edit(make_poem("Hail", "New"), publish=False, published_text="More hail")
    monkeypatch.setattr("poems.worker.runner.load_models", pytest.fail)
    monkeypatch.setattr("remixcms.checkup.load_models", pytest.fail)
    run_jobs(Runner("w"))
    assert (waiting(), "switched off" in models()) == ([], True)
    assert "Remix Mode" not in client.get(scored.url).text
    assert [client.get(each).status_code for each in (f"{scored.url}remix/", saved)] == [404, 404]
    with pytest.raises(ValidationError, match="switched off"):
        request_text_map("Another", "", user)
    loom = start_from_poem(user, "", PoemPage.objects.get(pk=scored.pk))
    with pytest.raises(LoomError, match="switched off"):
        loom.require_model()

    set_site(model_use="unless-refused")
    assert waiting() == ["Hail", "More hail", "Sleet"]
    assert client.get(saved).status_code == 200


def test_the_poets_own_alternatives_need_no_model(site, client):
    set_site(model_use="off")
    page = make_poem("a [salt / snow] wind", composed_alternatives=True)
    [passage] = client.get(f"{page.url}remix/").json()["passages"]
    assert passage["unscored_menus"][0]["options"][1] == {"text": "snow", "origins": ["composed"]}


def test_only_with_consent_follows_what_is_recorded(site, client):
    page = make_poem()
    give_table(page)
    for text, consent in (("Given", "given"), ("Old", "not-needed"), ("Unasked", "unrecorded")):
        last = make_poem(text, text, consent=consent)
    set_site(model_use="with-consent")
    assert (waiting(), client.get(f"{page.url}remix/").status_code) == (["Given", "Old"], 404)
    edit(last, publish=False, consent="given", published_text="Asked")
    edit(page, publish=False, consent="given")
    assert waiting() == ["Asked", "Given", "Old", "Unasked"]
    assert client.get(f"{page.url}remix/").status_code == 200
    edit(last, publish=False, consent="unrecorded")
    assert waiting() == ["Given", "Old"]


@pytest.mark.parametrize(("group", "consent"), [("Editors", "unrecorded"), ("Moderators", "given")])
def test_opening_a_live_poem_by_its_consent_is_for_those_who_may_publish(log_in, group, consent):
    set_site(model_use="with-consent")
    page = make_poem()
    submit(log_in(group), page, page.published_text, consent="given")
    assert PoemPage.objects.get().consent == consent


def test_links_show_only_where_there_is_something_to_see(runner, client):
    plain = make_poem("Snow", "Plain", poet="Unscored", remix_enabled=False)
    witnessed = make_poem(
        "Hail", "Read", remix_enabled=False, witnesses=[Witness(siglum="A", transcription="Sleet")]
    )
    scored = make_poem("Cold rain falls", poet="Scored", budget="quick")
    run_jobs(runner)
    lists = [make_collection(each.title, [each]).url for each in (plain, scored)]
    lists += ["/poets/unscored/", "/poets/scored/"]
    assert [tabs(client, each) for each in (plain, witnessed, scored)] == [
        [],
        ["Poem", "Variorum"],
        ["Poem", "Stall map"],
    ]
    has_tei = [
        f"{each.url}tei/" in client.get(each.url).text for each in (plain, witnessed, scored)
    ]
    assert has_tei == [True, False, True]
    assert ['"stalls/"' in client.get(each).text for each in lists] == [False, True, False, True]

    for path in ("", "stalls/", "variorum/"):
        page = html.fromstring(client.get(scored.url + path).text)
        for method in page.find_class("for-a-paper"):
            method.drop_tree()
        said = " ".join(page.xpath("//body//*[not(self::script)]/text() | //@title"))
        assert not regex.findall(r"(?i)\b(?:nats?|draft|target)\b", said), path

    set_site(links_to_variorum=False, links_to_stall_maps=False)
    assert tabs(client, scored) == []
    assert not any('"stalls/"' in client.get(each).text for each in lists)


def test_with_models_off_the_admin_does_not_speak_of_scoring(log_in):
    set_site(model_use="off")
    editor, page = log_in("Editors"), make_poem()
    assert "Being scored" not in editor.get("/admin/").text
    assert (
        "Toggle scoring" not in editor.get(reverse("wagtailadmin_pages:edit", args=[page.pk])).text
    )
