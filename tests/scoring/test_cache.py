import pytest

from scoring.cache import cached, source_digest
from scoring.language import lexicon, sounds


def test_a_result_is_kept_until_its_key_changes(cache_folder):
    assert cached("words", ("a", 1), lambda: ["é"]) == ["é"]
    assert cached("words", ("a", 1), lambda: ["new"]) == ["é"]
    assert cached("words", ("a", 2), lambda: ["new"]) == ["new"]
    assert [path.name for path in cache_folder.iterdir()] == ["words.txt"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda _: b"",
        lambda _: b"\xff\x00\n{",
        lambda kept: kept[:-2],
        lambda kept: kept.replace(b"rain", b"ruin"),
    ],
)
def test_a_damaged_file_is_made_again(cache_folder, damage):
    cached("words", 1, lambda: ["rain"])
    path = cache_folder / "words.txt"
    path.write_bytes(damage(path.read_bytes()))
    assert cached("words", 1, lambda: ["made again"]) == ["made again"]
    assert cached("words", 1, list) == ["made again"]


def test_a_cache_that_cannot_be_written_is_done_without(cache_folder):
    cache_folder.parent.touch()
    assert [cached("words", 1, lambda each=each: each) for each in "ab"] == ["a", "b"]


def test_any_change_to_the_code_changes_its_digest(tmp_path):
    (tmp_path / "rules.py").write_text("LEAST = 1")
    before = source_digest(tmp_path)
    (tmp_path / "rules.py").write_text("LEAST = 2")
    assert source_digest(tmp_path) != before


@pytest.mark.parametrize("changed", ["_RULES", "version"])
def test_a_word_list_is_kept_until_its_rules_or_libraries_change(
    cache_folder, monkeypatch, changed
):
    monkeypatch.setattr(lexicon, "_frequent_words", lambda _: iter(["rain", "the"]))
    lexicon.EnglishLexicon("en")
    monkeypatch.setattr(lexicon, "_frequent_words", lambda _: iter(["snow"]))
    kept = lexicon.EnglishLexicon("en")
    assert ("rain" in kept, kept.continues("ra"), "snow" in kept) == (True, True, False)
    monkeypatch.setattr(lexicon, changed, "new" if changed == "_RULES" else lambda _: "99")
    assert "snow" in lexicon.EnglishLexicon("en")


@pytest.mark.parametrize("changed", ["_RULES", "version"])
def test_the_rhymes_are_kept_until_their_rules_or_dictionary_change(
    cache_folder, monkeypatch, changed
):
    index = sounds._by_rhyme.__wrapped__
    monkeypatch.setattr(sounds, "_pronunciations", lambda: {"rain": ["ɹ ˈeɪ n"]})
    index()
    monkeypatch.setattr(sounds, "_pronunciations", lambda: {"lane": ["l ˈeɪ n"]})
    assert index() == {"eɪ n": ["rain"]}
    monkeypatch.setattr(sounds, changed, "new" if changed == "_RULES" else lambda _: "99")
    assert index() == {"eɪ n": ["lane"]}
