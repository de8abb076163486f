import json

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
