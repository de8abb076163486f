"""Essays, and what a poem's page has beside its text."""

import pytest
from django.core.exceptions import ValidationError
from lxml import html
from wagtail.models import PageViewRestriction

from poems.models import HomePage
from tests.magazine import block, make_essay, make_issue, publish
from tests.pages import TEXT, edit, give_table, make_poem


def note(label, text):
    return block("footnote", {"label": label, "text": f"<p>{text}</p>"})


def parsed(client, page):
    return html.fromstring(client.get(page.url).text)


def test_footnotes_are_numbered_by_their_marks_and_link_both_ways(site, client):
    text = block("text", "<p>First[^b], second[^a].</p>")
    page = parsed(client, make_essay(note("a", "Note A"), text, note("b", "Note B")))
    marks, notes = page.xpath("//sup/a"), page.xpath("//*[@class='footnotes']//li")
    assert [each.text for each in marks] == ["1", "2"]
    assert [each.findtext("p") for each in notes] == ["Note B", "Note A"]
    assert [each.get("href") for each in marks] == [f"#{each.get('id')}" for each in notes]
    assert page.get_element_by_id(notes[1].find("a").get("href")[1:]) is not None


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ([block("text", "<p>A[^1]</p>")], "has no Footnote block"),
        ([note("1", "Lost")], "has no mark"),
        ([block("text", "<p>A[^1]</p>"), note("1", "One"), note("1", "Two")], "Two footnotes"),
    ],
)
def test_a_footnote_without_its_partner_is_named(site, content, said):
    with pytest.raises(ValidationError, match=said):
        make_essay(*content)


def test_quoted_verse_is_set_exactly_as_a_poem_is(site, client):
    essay = make_essay(block("verse", {"lines": TEXT, "source": ""}))
    quoted, own = (parsed(client, each).find_class("verse")[0] for each in (essay, make_poem()))
    assert html.tostring(quoted, with_tail=False) == html.tostring(own, with_tail=False)


def test_an_embedded_poem_has_remix_mode_and_leaves_when_it_is_not_public(site, client):
    poem = make_poem()
    essay = make_essay(block("poem", poem.pk))
    assert "data-embed" not in client.get(essay.url).text
    give_table(poem)
    assert f'data-embed="{poem.url}embed/#as-published"' in client.get(essay.url).text
    PageViewRestriction.objects.create(page=poem, restriction_type="password", password="x")
    assert "kettle" not in client.get(essay.url).text.lower()


def test_an_essay_is_searched_and_in_the_feed(site, client, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        make_essay(block("text", "<p>Puddles[^1] <b>deepen</b></p>"), note("1", "So"), byline="Us")
        make_essay(block("text", "<p>Puddles</p>"), title="Unready", live=False)
    found, feed = client.get("/search/?q=puddles").text, client.get("/feed/").text
    assert ("On Rain" in found, "Unready" in found + feed) == (True, False)
    assert "Puddles deepen" in feed


def test_a_note_has_links_and_nothing_else_of_its_text_runs(site, client):
    page = make_poem(note="See [this](https://example.org/a) <b>or</b> [that](javascript:alert(1))")
    shown = parsed(client, page).find_class("note")[0]
    assert shown.xpath(".//a/@href") == ["https://example.org/a"]
    assert "<b>or</b>" in shown.text_content()


def test_a_tag_lists_public_poems_alone(site, client):
    for title, tags, is_live in (("Kettle", ["rain"], True), ("Hidden", ["rain", "secret"], False)):
        page = make_poem(title=title, live=False)
        page.tags.add(*tags)
        page.save()
        page.save_revision()
        if is_live:
            assert 'href="/tags/rain/"' in client.get(publish(page).url).text
    listed = client.get("/tags/rain/").text
    assert ("Kettle" in listed, "Hidden" in listed) == (True, False)
    assert client.get("/tags/secret/").status_code == 404


def test_a_translation_faces_its_original_stanza_by_stanza(site, client):
    page = make_poem("rain\n\nsnow\n\nhail", original_text="גשם\n\nשלג", original_language="he")
    pairs = [
        [(side.get("lang"), side.get("dir"), side.text_content()) for side in pair]
        for pair in parsed(client, page).find_class("pair")[1:]
    ]
    assert pairs == [
        [("he", "rtl", "גשם"), ("en", "ltr", "rain")],
        [("he", "rtl", "שלג"), ("en", "ltr", "snow")],
        [("en", "ltr", "hail")],
    ]
    assert page.scoring_request.text == "rain\n\nsnow\n\nhail"


def test_the_home_page_features_only_what_is_public(site, client):
    poem = make_poem()
    publish(make_issue([], "Older", 1))
    coming = make_issue([], "Coming", 5)
    sections = [
        block("featured_issue", {"issue": coming.pk}),
        block("featured_poem", {"heading": "Read this", "poem": poem.pk}),
    ]
    home = HomePage.objects.get()
    home.sections = sections
    home.save_revision().publish()
    text = client.get("/").text
    assert ("Older" in text, "Coming" in text, "Nobody calls" in text) == (True, False, True)
    edit(poem).unpublish()
    assert "Nobody calls" not in client.get("/").text
