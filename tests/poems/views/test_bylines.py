"""A byline reads in order whatever the scripts of its names."""

from poems.models import Contributor, PoetPage
from tests.magazine import make_issue, publish
from tests.pages import edit, make_collection, make_poem


def test_a_hebrew_name_does_not_turn_a_translation_s_byline_round(site, client):
    make_poem("Dawn", "Dawn", poet="Ann <Lee>")
    poem = make_poem("Dusk falls", "Dusk", poet="רחל")
    credits = [
        Contributor(person=PoetPage.objects.get(title=name), role=role)
        for name, role in (("רחל", "poet"), ("Ann <Lee>", "translator"))
    ]
    edit(poem, contributors=credits)
    for page in (publish(make_issue([poem])), poem.get_parent()):
        text = client.get(page.url).text
        assert '"by"><bdi>רחל</bdi>, translated by <bdi>Ann &lt;Lee&gt;</bdi>' in text


def test_a_list_marks_a_models_words_in_a_first_line(site, client):
    spans = [{"start": 0, "end": 5, "by": "person"}, {"start": 5, "end": 9, "by": "model"}]
    page = make_poem("Cold rain", poet="Ann", authorship={"text": "Cold rain", "spans": spans})
    for address in ("/", "/poems/", page.people[0].url, make_collection("Shelf", [page]).url):
        listed = client.get(address).text
        assert 'Cold <span class="by-model">rain</span>' in listed
        assert "Drafted with a language model" in listed
    assert 'content="Drafted with a language model: Cold rain"' in client.get(page.url).text
