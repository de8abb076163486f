"""Taking hidden words out of what students and the projector are sent."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

import regex
from django.utils.html import format_html
from django.utils.safestring import SafeString

from poems.classroom.gaps import Gap
from poems.classroom.guesses import key_of
from poems.classroom.lesson import Lesson
from poems.rendering.verse import Mark, typeset
from scoring.authorship import Span
from scoring.language.words import Word, find_words
from scoring.markup import Body, Heading

BLANK = "_" * 8
"""Every hidden word becomes this before the poem is set, so no width tells of its length."""

_PART = regex.compile(r"[^\s\-\u2010\u2011\u05be]+")


def veiled(lesson: Lesson, text: str) -> str:
    """A title, a heading or a question, without the words that are still hidden."""
    for start, end, _ in reversed(list(_occurrences(text, lesson.hidden_gaps))):
        text = text[:start] + BLANK + text[end:]
    return text


def verse_with_gaps(
    lesson: Lesson, contents: Mapping[int, SafeString], stop: Gap | None = None
) -> SafeString:
    """The poem, as far as `stop`, with the HTML of `contents` in the gaps of those numbers."""
    exercise, body = lesson.exercise, lesson.exercise.body
    length = stop.end if stop else len(body.text)
    places = {
        gap.start: Mark(gap.start, gap.end, html=contents[gap.number])
        for gap in lesson.gaps
        if gap.number in contents
    }
    blanks = [(gap.start, gap.end) for gap in lesson.hidden_gaps]
    if exercise.hides_repeats:
        for start, end, gap in _occurrences(body.text, lesson.hidden_gaps):
            if not any(each.start <= start < each.end for each in lesson.gaps):
                places[start] = Mark(start, end, html=_repeat(gap))
                blanks.append((start, end))
    shift = _Shift(sorted(blanks), length)
    shown = Body(
        shift.blanked(body.text),
        tuple((shift(start), shift(end)) for start, end in body.italics if start < length),
        tuple(
            Heading(shift(each.offset), veiled(lesson, each.text))
            for each in body.headings
            if each.offset < length or not stop
        ),
    )
    marks = [
        Mark(shift(mark.start), shift(mark.end), html=mark.html)
        for start, mark in sorted(places.items())
        if start < length
    ]
    spans: list[Span] = [
        {"start": shift(each["start"]), "end": shift(each["end"]), "by": each["by"]}
        for each in exercise.authorship
        if each["start"] < length
    ]
    return typeset(shown, marks, spans)


def _repeat(gap: Gap) -> SafeString:
    return format_html(
        '<span class="repeat" role="img" aria-label="the word of gap {0} again">{0}</span>',
        gap.number,
    )


def _occurrences(text: str, gaps: Sequence[Gap]) -> Iterator[tuple[int, int, Gap]]:
    """Where the gaps' words stand in `text`: alone, as a possessive, in a compound or with an s."""
    words = {key_of(_stem(gap.word)): gap for gap in reversed(gaps)}
    wanted = {form: gap for key, gap in words.items() for form in _other_number(key)} | words
    for word in find_words(text) if wanted else ():
        stem = _stem(word.text)
        whole = wanted.get(key_of(stem))
        if whole and "\n" not in stem:
            yield word.start, word.start + len(stem), whole
            continue
        for part in _PART.finditer(stem):
            if gap := whole or wanted.get(key_of(part[0])):
                yield word.start + part.start(), word.start + part.end(), gap


def _other_number(key: str) -> list[str]:
    """“Roses” gives “rose” away, and “rose” “roses”. “Is” and “as” are no plurals."""
    forms = [f"{key}s", key.removesuffix("s")]
    return forms if len(forms[-1]) > 2 else []


def _stem(word: str) -> str:
    return word.removesuffix(Word(0, 0, word).possessive)


class _Shift:
    """Where an offset lies once the spans are blanks, and the text is cut at `length`."""

    def __init__(self, spans: list[tuple[int, int]], length: int) -> None:
        self._spans, self._length = [span for span in spans if span[0] < length], length
        self._ends = [end for _, end in self._spans]
        self._growth = [0, *accumulate(len(BLANK) - (end - start) for start, end in self._spans)]

    def __call__(self, offset: int) -> int:
        offset = min(offset, self._length)
        passed = bisect_right(self._ends, offset)
        if passed < len(self._spans):
            offset = min(offset, self._spans[passed][0])
        return offset + self._growth[passed]

    def blanked(self, text: str) -> str:
        starts = [*(start for start, _ in self._spans), self._length]
        return BLANK.join(text[a:b] for a, b in zip([0, *self._ends], starts, strict=True))
