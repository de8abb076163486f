"""What counts as a word of a poem, and how another word is written in its place."""

import unicodedata
from dataclasses import dataclass

import regex

_INVISIBLE = "\u00ad\u200c\u200d\u2060\ufeff"
_IDEOGRAPH = r"\p{Han}\p{Hiragana}\p{Katakana}"
_CHARACTER = rf"[[\p{{L}}\p{{N}}]--[{_IDEOGRAPH}]]\p{{M}}*"
_JOINER = (
    rf"[{_INVISIBLE}]*['’\-\u2010\u2011\u05be][{_INVISIBLE}]*"  # o'er, bow-bend
    rf"|[{_INVISIBLE}]+"
    r"|[\-\u2010]\n[^\S\n]*(?=\p{Ll})"  # king-/dom
    r"|(?<=\p{N})[.,:](?=\p{N})"
)
_WORD = regex.compile(
    rf"[{_IDEOGRAPH}]\p{{M}}*|(?:{_CHARACTER})++(?:(?:{_JOINER})(?:{_CHARACTER})++)*+", regex.V1
)
# After a straight or opening mark these are elisions; any other word is being quoted.
_ELISION = regex.compile(
    r"t|tis|twas|twere|twill|twould|twixt|tween|em|er|im|neath|gainst|mid|midst|mong|mongst"
    r"|til|till|cause|bout|round|roun|fore|way|n|s|d|m|ll|re|ve"
)
_DROPPED_ENDING = regex.compile(r".*in|o|an|th|wi|tho|thro|i|a")
_CLOSING_QUOTE = regex.compile(r"\S['’](?:\s|$)|^['’]")
_UNWRITTEN = regex.compile(rf"[{_INVISIBLE}]|[\-\u2010]\n\s*")
_MARK = regex.compile(r"\p{M}")
_LOWER_OPENING = regex.compile(r"(?<=(?:^|\n)[^\p{L}\p{N}\n]*)\p{Ll}")
_POSSESSIVE = regex.compile(r"(?<=\p{L})['’][sS]$|(?<=\p{L}[sS])['’]$")


@dataclass(frozen=True)
class Word:
    start: int
    end: int
    text: str

    @property
    def possessive(self) -> str:
        """The word's `'s`, or a plural's `'`, in the poet's own apostrophe; or nothing."""
        found = _POSSESSIVE.search(self.text)
        return found.group() if found else ""


def find_words(text: str) -> list[Word]:
    """The words of `text`. An elision's apostrophe is part of its word; a quote is not."""
    words: list[Word] = []
    quoting = False
    previous = 0
    for found in _WORD.finditer(text):
        start, end = found.span()
        gap, key = text[previous:start], fold(found.group())
        if "\n\n" in gap or _CLOSING_QUOTE.search(gap[:-1]):
            quoting = False
        if gap.endswith(("'", "‘", "’")):
            if gap.endswith("’") or _ELISION.fullmatch(key):
                start -= 1
            else:
                quoting = True
        if text[end : end + 1] in ("'", "’") and (not quoting or _DROPPED_ENDING.fullmatch(key)):
            end += 1
        words.append(Word(start, end, text[start:end]))
        previous = end
    return words


def fold(word: str) -> str:
    """A word as a word list has it: lower case, straight apostrophes, joined across a line end."""
    return _UNWRITTEN.sub("", word).lower().replace("’", "'").replace("‘", "'")


def opens_line_in_lower_case(text: str, start: int) -> bool:
    """Whether the word at `start` is its line's first, and has no capital."""
    return bool(_LOWER_OPENING.match(text, start))


def strip_accents(word: str) -> str:
    return _MARK.sub("", unicodedata.normalize("NFD", word))


def written_like(original: Word, word: str) -> str:
    """The lower-case `word` with the case and the possessive ending of `original`."""
    letters = [
        letter for letter in original.text.removesuffix(original.possessive) if letter.isalpha()
    ]
    if len(letters) > 1 and all(letter.isupper() for letter in letters):
        word = word.upper()
    elif letters and letters[0].isupper():
        word = word.capitalize()
    return word + original.possessive
