"""An English poem's end rhymes and metre, and whether another word would keep them.

Any text has a chance rhyme or a regular line, so both are judged over the whole poem.
"""

from bisect import bisect_right
from itertools import groupby, pairwise

from scoring.document import METRE, RHYME
from scoring.language.metre import metre_of, scan_alike, stresses_in_line
from scoring.language.scheme import REACH, rhyming_groups
from scoring.language.sounds import rhymes_of
from scoring.language.words import Word, find_words, fold


class Form:
    """Offsets are those of `text`. The empty text gives a form that asks for nothing."""

    def __init__(self, text: str = "") -> None:
        self._text = text
        by_line = groupby(find_words(text), lambda word: text.rfind("\n", 0, word.start))
        self.lines = [_without_margin_number(text, list(words)) for _, words in by_line]
        self.stanza_starts = {
            at
            for at, (above, line) in enumerate(pairwise(self.lines), 1)
            if text.count("\n", above[-1].end, line[0].start) > 1
        }
        self._ends = [line[-1] for line in self.lines]
        self.scheme: list[int | None] = [None] * len(self.lines)
        """Lines that rhyme together have one number."""
        self.rhyme_words: dict[Word, frozenset[str]] = {}
        """Each line's last word that rhymes, with the sounds that would serve in its place."""
        folded = [fold(word.text) for word in self._ends]
        for number, group in enumerate(self._groups(folded)):
            for line in group:
                self.scheme[line] = number
                near = (folded[other] for other in group if abs(other - line) <= REACH)
                theirs = {each for word in near if word != folded[line] for each in rhymes_of(word)}
                own = rhymes_of(folded[line])
                self.rhyme_words[self._ends[line]] = own & theirs or own | theirs
        self.rhyme_words = dict(sorted(self.rhyme_words.items(), key=lambda item: item[0].start))
        self.metre = metre_of(self.lines, bool(self.rhyme_words))

    @property
    def is_metrical(self) -> bool:
        return self.metre is not None

    def _groups(self, ends: list[str]) -> list[list[int]]:
        """A lone pair counts only on nearby lines that are about as long as each other."""
        is_double_spaced = len(self.stanza_starts) == len(ends) - 1
        groups = rhyming_groups(ends, () if is_double_spaced else self.stanza_starts)
        if len(groups) != 1 or len(groups[0]) > 2:
            return groups
        first, second = groups[0]
        one, other = (len(stresses_in_line(self.lines[at])) for at in (first, second))
        return groups if second - first <= 2 and abs(one - other) <= 2 else []

    def rhymes_at(self, start: int, end: int) -> frozenset[str]:
        """The sounds that the text between two offsets must end in, if it ends in a rhyme word."""
        at = bisect_right(self._ends, start, key=lambda word: word.end)
        last = [word for word in self._ends[at : at + 1] if word.start < end]
        return self.rhyme_words.get(last[0], frozenset()) if last else frozenset()

    def partners(self, words: str, start: int, end: int) -> list[str]:
        """The ends of nearby lines that `words` would rhyme with, between two offsets."""
        sounds = _last_rhymes(words)
        return [text for text in self.ends_near(start, end) if _last_rhymes(text) & sounds]

    def ends_near(self, start: int, end: int) -> list[str]:
        """The last words of the lines around two offsets, but for any between them."""
        line = bisect_right(self._ends, start, key=lambda word: word.end)
        near = self._ends[max(0, line - REACH) : line + REACH + 1]
        return list(dict.fromkeys(word.text for word in near if not start <= word.start < end))

    def key_at(self, word: Word) -> tuple[list[str], bool]:
        """What a word's candidates depend on."""
        return sorted(self.rhymes_at(word.start, word.end)), self.is_metrical

    def asks(self, start: int, end: int) -> list[str]:
        """What there is to keep between two offsets."""
        return self.kept_by(self._text[start:end], start, end)

    def kept_by(self, words: str, start: int, end: int) -> list[str]:
        """What is kept when `words` replace the text between two offsets."""
        rhymes = self.rhymes_at(start, end)
        kept = [RHYME] if rhymes and rhymes & _last_rhymes(words) else []
        if self.is_metrical and scan_alike(words, self._text[start:end]):
            kept.append(METRE)
        return kept


def _without_margin_number(text: str, line: list[Word]) -> list[Word]:
    *words, last = line
    is_apart = text.endswith(("  ", "\t"), 0, last.start)
    return words if words and is_apart and last.text.isdigit() else line


def _last_rhymes(text: str) -> frozenset[str]:
    words = find_words(text)
    return rhymes_of(fold(words[-1].text)) if words else frozenset()
