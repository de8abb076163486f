"""A model's tokens as text, and which of them may not be written."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex

from scoring.language.english import with_plurals
from scoring.writing.decoding import Tokens
from scoring.writing.sampling import TokenIds

PART = "\ufffd"
"""What a token reads as when it holds only some of a character's bytes."""

_LETTERS = regex.compile(r"\p{L}+")
_LAST_LETTERS = regex.compile(r"(?r)\p{L}*\Z")
UNWRITABLE = regex.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


@dataclass(frozen=True, eq=False)
class Vocabulary:
    pieces: list[str]
    decode: Callable[[Tokens], str]
    """Tokens as they read in mid-sentence."""
    end: int
    special: Collection[int]

    def text(self, tokens: Tokens) -> str:
        text = "".join(self.pieces[token] for token in tokens)
        return self.decode(tokens) if PART in text else text

    @cached_property
    def unwritable(self) -> list[int]:
        return [
            token
            for token, piece in enumerate(self.pieces)
            if token != self.end and (token in self.special or UNWRITABLE.search(piece))
        ]

    @cached_property
    def by_letters(self) -> dict[tuple[bool, str], list[int]]:
        """Tokens by each run of letters in them, and by whether the token starts with that run."""
        found = defaultdict(list)
        for token, piece in enumerate(self.pieces):
            for run in _LETTERS.finditer(piece):
                found[run.start() == 0, run.group().lower()].append(token)
        return dict(found)


class Bars:
    """The tokens that may not follow a continuation of `before`.

    Barred are markup and control characters, whatever would complete a blocked word, the end
    marker until something is written, and a first token that does not start with `owed`.
    """

    def __init__(
        self, vocabulary: Vocabulary, blocked: Collection[str], before: str, owed: str
    ) -> None:
        self._vocabulary, self._before = vocabulary, before.removesuffix(owed)[-40:]
        self._forms = with_plurals(blocked)
        self._always = vocabulary.unwritable + [
            token for form in self._forms for token in vocabulary.by_letters.get((False, form), ())
        ]
        pieces = enumerate(vocabulary.pieces if owed else ())
        self._first = [token for token, piece in pieces if not piece.startswith(owed)]

    def __call__(self, tokens: Tokens) -> TokenIds:
        vocabulary = self._vocabulary
        text = vocabulary.text(tokens)
        begun = _LAST_LETTERS.findall(self._before + text)[0].lower()
        endings = (form[len(begun) :] for form in self._forms if form.startswith(begun))
        barred = [token for end in endings for token in vocabulary.by_letters.get((True, end), ())]
        if not text.strip():
            barred.append(vocabulary.end)
        if not tokens:
            barred += self._first
        return np.array(barred + self._always, dtype=np.int64)
