import json

import pytest

from poems.formats.files import Intake
from tests import corpus
from tests.poems.formats.reading import poems_in


@corpus.needs_corpus
def test_each_file_of_the_corpus_gives_its_expected_poems():
    folder = corpus.CORPUS / "imports"
    expected = json.loads((folder / "expected.json").read_text())
    found = {
        name: [
            {"title": each.title, "poet": each.poet, "text": each.text}
            for each in poems_in(name, (folder / name).read_bytes())
            if not each.is_essay
        ]
        for name in expected
    }
    assert found == expected


@corpus.needs_corpus
@pytest.mark.parametrize(
    "name", ["wordpress-form-messages.xml", "jekyll-unpublished", "hugo-unpublished"]
)
def test_only_what_a_site_of_the_corpus_showed_is_public(name):
    folder = corpus.CORPUS / "more-imports"
    expected = json.loads((folder / "expected.json").read_text())[name]
    (intake := Intake()).add_path(folder / name)
    assert [(each.title, each.text, each.is_draft) for _, each in intake.poems] == [
        (each["title"], each["text"], each.get("status") == "draft") for each in expected
    ]
