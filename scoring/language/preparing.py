"""Reading the dictionaries ahead, so that the first poem does not wait for them."""

from scoring.language.grammar import tags_of
from scoring.language.lexicon import lexicon_for
from scoring.language.sounds import rhymes_of, words_ending_in


def prepare_english() -> None:
    """Each is read when a word is first looked up in it."""
    lexicon_for("en")
    tags_of("rain")
    words_ending_in(rhymes_of("rain"))
