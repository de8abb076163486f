"""What comes of weighing some words in one place of a poem."""

from typing import TypedDict

MAX_TRIED = 12
MAX_TRIED_LENGTH = 200


class Weighed(TypedDict):
    text: str
    score: float
    """The passage's, with this as its one change."""
    share: float
    """Among those that were weighed together."""
    tokens: int
    """How many more tokens the passage has with it; fewer, if negative."""
    stresses: str | None
    """A digit for each syllable, as `scoring.language.sounds` gives them; None if not known."""
    rhymes_with: list[str]
    keeps: list[str]
