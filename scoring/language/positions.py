"""Which words of a poem may be opened, and what may stand in their place."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import takewhile

import regex

from scoring.language import english
from scoring.language.grammar import heads_noun_phrase
from scoring.language.lexicon import EnglishLexicon, Lexicon
from scoring.language.words import Word, find_words, fold

NEIGHBOURHOOD = 8
"""An alternative repeats none of this many words on either side."""

MAX_WORD_LENGTH = 60

_NUMERAL = regex.compile(r"\p{N}")
_SENTENCE_START = regex.compile(r"[\n.!?:“\"‘(]")


@dataclass(frozen=True)
class Position:
    """A word that may be given a menu."""

    word: Word
    previous: str
    """The word just before it, folded."""
    neighbours: tuple[str, ...]
    following: str = ""
    needs_pin: bool = False
    """True for a function word, name or number. Its alternatives may be any part of speech."""

    def stock(self, lexicon: Lexicon) -> Lexicon:
        """The words that alternatives are drawn from: for a function word, function words."""
        word = fold(self.word.text)
        is_function_word = lexicon.is_grammatical(word) and not english.is_number(word)
        return lexicon.function_words if self.needs_pin and is_function_word else lexicon

    def admits(self, candidates: Iterable[str], lexicon: Lexicon) -> list[str]:
        """Those of the folded `candidates` that can stand here, in the order given."""
        original, stock = fold(self.word.text), self.stock(lexicon)
        if stock is not lexicon:
            article = "an" if english.begins_with_vowel_sound(self.following) else "a"
            barred = {original, self.previous, self.following, *({"a", "an"} - {article})}
            return [each for each in candidates if each in stock and each not in barred]
        taken = frozenset().union(*map(lexicon.forms, (original, *self.neighbours)))
        others = [each for each in self.neighbours if each != original and each in lexicon]
        return [
            candidate
            for candidate in candidates
            if candidate in lexicon
            and not lexicon.forms(candidate) & taken
            and lexicon.can_replace("" if self.needs_pin else original, candidate, self.previous)
            and not any(is_made_from(candidate, other) for other in others)
        ]


def is_made_from(word: str, other: str) -> bool:
    """Whether either is made from the other, as “asleep” and “sleepy” are from “sleep”."""
    shorter, longer = sorted([word, other], key=len)
    return len(shorter) > 3 and (longer.startswith(shorter) or longer.endswith(shorter))


def find_positions(text: str, lexicon: Lexicon, pins: Collection[int] = ()) -> list[Position]:
    """The content words of `text`, and any word that starts at an offset in `pins`."""
    words = find_words(text)
    folded = [fold(word.text) for word in words]
    names = _names(text, words, folded, lexicon)
    positions = []
    for index, word in enumerate(words):
        pinned = word.start in pins
        closed = (
            index in names
            or (
                lexicon.is_grammatical(folded[index])
                and not (isinstance(lexicon, EnglishLexicon) and _is_noun(text, words, index))
            )
            or _NUMERAL.search(word.text)
            or (len(word.text) < 2 and word.text.isascii())
        )
        # Replacing a word that runs across a line end would change the poem's lines.
        if "\n" in word.text or len(word.text) > MAX_WORD_LENGTH or (closed and not pinned):
            continue
        near = folded[max(0, index - NEIGHBOURHOOD) : index + NEIGHBOURHOOD + 1]
        parts = tuple(part for neighbour in near for part in neighbour.split("-"))
        previous, following = ("".join(folded[at : at + 1]) for at in (index - 1, index + 1))
        positions.append(Position(word, previous, parts, following, bool(closed)))
    return positions


def _is_noun(text: str, words: list[Word], index: int) -> bool:
    """Whether a word that is spelt like a function word stands in a noun's place."""
    if fold(words[index].text) not in english.ALSO_CONTENT_WORDS:
        return False

    def joined_to_next(at: int) -> str:
        """The folded word, unless punctuation or an end of the text parts it from the next."""
        is_joined = 0 <= at < len(words) - 1 and text[words[at].end : words[at + 1].start].isspace()
        return fold(words[at].text) if is_joined else ""

    before = list(takewhile(bool, map(joined_to_next, range(index - 1, index - 5, -1))))
    following = fold(words[index + 1].text) if joined_to_next(index) else ""
    return heads_noun_phrase(before, following)


def _names(text: str, words: list[Word], folded: list[str], lexicon: Lexicon) -> set[int]:
    """Return the indices of names. A capital is not enough: poets capitalise other words too."""
    capitalised = {i for i, word in enumerate(words) if word.text.lstrip("'’")[:1].isupper()}
    names: set[int] = set()
    for i in sorted(capitalised):
        gap = text[words[i - 1].end : words[i].start] if i else "\n"
        mid_sentence = not _SENTENCE_START.search(gap)
        bare = folded[i].removesuffix("'s")
        if lexicon.is_grammatical(bare):
            continue
        if isinstance(lexicon, EnglishLexicon):
            is_name = (
                not lexicon.is_common(bare)
                or bare in english.TITLES
                or (mid_sentence and bare in english.NAMES)
                or (i - 1 in names and (gap == " " or folded[i - 1] in english.TITLES))
            )
        else:
            is_name = not lexicon.is_common(bare) or (
                mid_sentence and not lexicon.capitalises_nouns
            )
        if is_name:
            names.add(i)
    # A word that is a name in mid-line is one at the start of a line too.
    known = {folded[i].removesuffix("'s") for i in names}
    return {i for i in capitalised if folded[i].removesuffix("'s") in known}
