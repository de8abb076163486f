"""One witness set against the published text: lines first, and then their words."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from poems.variorum import transcription
from poems.variorum.edition import MAX_WITNESSES, Witness
from poems.variorum.guidance import parse_corrections, parse_extent
from poems.variorum.line_alignment import align_lines, in_place
from poems.variorum.lines import published_lines
from poems.variorum.transcription import DELETED, Line, reading, walk
from poems.variorum.word_alignment import Difference, compare
from scoring.errors import TextError
from scoring.markup import Body


@dataclass(frozen=True)
class Row:
    """A line of the witness."""

    line: Line
    number: int
    """Its line number in the witness, from 1. A heading has the number of the line before."""
    published: int | None
    """The number of the matching published line. None for an added line or a heading."""
    after: int | None
    """For a line that is added or moved, the published line that it follows; 0 at the top."""
    differences: tuple[Difference, ...]


@dataclass(frozen=True)
class Collation:
    witness: Witness
    rows: tuple[Row, ...]
    extent: frozenset[int]

    @cached_property
    def by_line(self) -> dict[int, Row]:
        """A line within the extent that has no row here is missing from the witness."""
        return {row.published: row for row in self.rows if row.published}

    @cached_property
    def inserted(self) -> dict[int, list[Row]]:
        """Added and moved lines, by the published line that they follow."""
        found: dict[int, list[Row]] = {}
        for row in self.rows:
            if row.after is not None:
                found.setdefault(row.after, []).append(row)
        return found


# The cache must hold all of a poem's witnesses, because callers loop over them repeatedly.
@lru_cache(maxsize=2 * MAX_WITNESSES)
def collate(body: Body, witness: Witness) -> Collation:
    """An extent or a correction that does not fit the texts, as in a draft, is ignored."""
    published = published_lines(body)
    try:
        extent = parse_extent(witness.extent, len(published))
    except TextError:
        extent = parse_extent("", len(published))
    corrections = parse_corrections(witness.corrections)
    lines = transcription.parse(witness.transcription)
    verse = [line for line in lines if not line.is_heading]
    numbers = sorted(extent)
    index = {number: at for at, number in enumerate(numbers)}
    fixed: dict[int, int | None] = {}
    for own, number in corrections.lines.items():
        is_free = number is None or (number in index and index[number] not in fixed.values())
        if 0 < own <= len(verse) and is_free:
            fixed[own - 1] = None if number is None else index[number]
    base = [published[number - 1].text for number in numbers]
    pairs = align_lines(base, list(map(_words_of, verse)), fixed)
    standing = in_place(pairs)

    rows: list[Row] = []
    count, last = 0, min(numbers, default=1) - 1
    for line in lines:
        count += not line.is_heading
        if line.is_heading or count - 1 not in pairs:
            rows.append(Row(line, count, None, last, ()))
            continue
        number = numbers[pairs[count - 1]]
        words = corrections.words.get(number, ())
        differences = tuple(compare(published[number - 1].nodes, line.nodes, words))
        is_moved = count - 1 not in standing
        rows.append(Row(line, count, number, last if is_moved else None, differences))
        last = last if is_moved else number
    return Collation(witness, tuple(rows), extent)


def check_corrections(body: Body, witness: Witness) -> None:
    """Raise `TextError` for a correction that `collate` would ignore."""
    corrections, collation = parse_corrections(witness.corrections), collate(body, witness)
    for row in corrections.unread:
        raise TextError(f"“{row}” is no correction. Write 3 = 5, 3 = none, or 2 For] When.")
    found = {row.number: row.published for row in collation.rows if not row.line.is_heading}
    for own, number in corrections.lines.items():
        if own not in found:
            raise TextError(f"The witness has no line {own}.")
        if found[own] != number:
            raise TextError(f"Published line {number} is outside the extent, or is given twice.")
    for number, pairs in corrections.words.items():
        if number not in collation.by_line:
            raise TextError(f"No line of the witness answers to published line {number}.")
        published = published_lines(body)[number - 1].text
        own_text = reading(collation.by_line[number].line.nodes)
        for lemma, variant in pairs:
            if lemma not in published:
                raise TextError(f"“{lemma}” is not in published line {number}.")
            if variant not in own_text:
                raise TextError(f"“{variant}” is not in the witness’s form of line {number}.")


def _words_of(line: Line) -> str:
    """Return the text to align a line by. For a wholly deleted line, that is the deleted text."""
    struck = (n for n in walk(line.nodes) if isinstance(n, transcription.Marked))
    return reading(line.nodes, "").strip() or " ".join(
        reading(node.nodes, "") for node in struck if node.kind == DELETED
    )
