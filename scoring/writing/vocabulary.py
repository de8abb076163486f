"""A model's tokens as text, and which of them may not be written."""

from bisect import bisect_left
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
_LAST_WORD = regex.compile(r"(?r)\S*\Z")
_ONE_SPELLING = str.maketrans("’‘\u2010\u2011", "''--")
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

    @cached_property
    def _in_order(self) -> list[tuple[str, int]]:
        return sorted((_folded(piece), token) for token, piece in enumerate(self.pieces))

    def ending(self, rest: str) -> list[int]:
        """Tokens that start with `rest` and do not go on with a letter."""
        first, last = (bisect_left(self._in_order, (each,)) for each in (rest, rest + "\U0010ffff"))
        found = self._in_order[first:last]
        return [token for piece, token in found if not _LETTERS.match(piece, len(rest))]

    def holding(self, word: str) -> list[int]:
        """Tokens that have all of `word` in them, after a space or a sign."""
        whole = regex.compile(rf"\P{{L}}{regex.escape(word)}(?!\p{{L}})")
        first = "".join(_LETTERS.findall(word)[:1])
        likely = self.by_letters.get((False, first), ())
        return [token for token in likely if whole.search(_folded(self.pieces[token]))]


def _folded(text: str) -> str:
    return text.lower().translate(_ONE_SPELLING)


class Bars:
    """The tokens that may not follow a continuation of `before`.

    Barred are markup and control characters, whatever would complete a blocked word, the end
    marker until something is written, and a first token that does not start with `owed`.
    """

    def __init__(
        self, vocabulary: Vocabulary, blocked: Collection[str], before: str, owed: str
    ) -> None:
        self._vocabulary, self._before = vocabulary, before.removesuffix(owed)[-40:]
        self._forms = with_plurals(list(map(_folded, blocked)))
        self._always = vocabulary.unwritable + [
            token for form in self._forms for token in vocabulary.holding(form)
        ]
        self._endings: dict[str, list[int]] = {}
        pieces = enumerate(vocabulary.pieces if owed else ())
        self._first = [token for token, piece in pieces if not piece.startswith(owed)]

    def __call__(self, tokens: Tokens) -> TokenIds:
        vocabulary = self._vocabulary
        text = vocabulary.text(tokens)
        last = _LAST_WORD.findall(_folded(self._before + text)[-40:])[0]
        starts = (at for at in range(len(last) + 1) if not (at and _LETTERS.match(last, at - 1)))
        barred = [token for at in starts for token in self._ending(last[at:])]
        if not text.strip():
            barred.append(vocabulary.end)
        if not tokens:
            barred += self._first
        return np.array(barred + self._always, dtype=np.int64)

    def _ending(self, begun: str) -> list[int]:
        """The tokens that would complete a blocked word which starts with `begun`."""
        if begun not in self._endings:
            rests = (form[len(begun) :] for form in self._forms if form.startswith(begun))
            found = (self._vocabulary.ending(rest) for rest in rests if rest)
            self._endings[begun] = [token for tokens in found for token in tokens]
        return self._endings[begun]
