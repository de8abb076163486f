"""Choosing the witness whose text is published, for a TEI file that has no lemmas."""

from dataclasses import replace

from poems.formats.imported import FormatError, ImportedPoem
from poems.formats.text import poem as checked_poem
from poems.formats.transcriptions import as_left
from poems.variorum.collation import collate
from poems.variorum.edition import Witness
from poems.variorum.guidance import format_extent, parse_extent
from poems.variorum.lines import locate, published_lines
from scoring.markup import parse


def possible_bases(poem: ImportedPoem) -> list[Witness]:
    """Return the witnesses that could be published: not fragments, nor wholly deleted ones."""
    return [
        each
        for each in poem.about.witnesses
        if poem.base_witness and not each.extent and as_left(each.transcription)
    ]


def with_base(poem: ImportedPoem, siglum: str) -> ImportedPoem:
    """The poem with that witness's text, and its extents and annotations renumbered to suit."""
    bases = {each.siglum: each for each in possible_bases(poem)}
    if siglum not in bases:
        raise FormatError(
            f"“{poem.title}” has no whole witness called {siglum}. It has {', '.join(bases)}."
        )
    text = checked_poem(poem.title, poem.poet, as_left(bases[siglum].transcription)).text
    old, lines = parse(poem.text), published_lines(parse(text))
    rows = [row for row in collate(old, Witness(siglum, text)).rows if not row.line.is_heading]
    rows = rows[: len(lines)]
    numbers = {row.published: row.number for row in rows if row.published}

    witnesses = []
    for witness in poem.about.witnesses:
        extent = parse_extent(witness.extent, len(published_lines(old)))
        covered = [row.number for row in rows if (row.published or row.after or 1) in extent]
        extent_now = witness.extent and format_extent(covered, len(lines))
        witnesses.append(replace(witness, extent=extent_now))
    annotations = []
    for each in poem.about.annotations:
        moved = replace(each, line=numbers.get(each.line, min(each.line, len(lines))))
        annotations.append(moved if locate(moved, lines) else replace(moved, lemma="", column=0))
    about = replace(
        poem.about,
        source=f"Witness {siglum}. {bases[siglum].description}".strip(),
        witnesses=tuple(witnesses),
        annotations=tuple(annotations),
    )
    return replace(poem, text=text, about=about, base_witness=siglum)
