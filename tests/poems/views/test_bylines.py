"""A byline reads in order whatever the scripts of its names."""

from poems.models import Contributor, PoetPage
from tests.magazine import make_issue, publish
from tests.pages import edit, make_poem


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
