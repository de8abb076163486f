"""The line-numbered apparatus: `2 For] When A660`."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

from poems.variorum.collation import Collation, Row, collate
from poems.variorum.edition import ACCIDENTALS, CONJECTURE, LAYERS, NOTE, READER, Edition, Witness
from poems.variorum.lines import Place, PublishedLine, published_lines
from poems.variorum.offers import Offer, offers_of, placed_annotations
from poems.variorum.transcription import Nodes, letters, reading, stripped
from poems.variorum.word_alignment import (
    SUBSTANTIVE,
    TYPOGRAPHY,
    Difference,
    is_same_bracket,
    kind_of,
)
from scoring.authorship import PERSON, UNKNOWN
from scoring.document import COMPOSED, MODEL, WITNESS
from scoring.language.words import fold

SAME_WORD = "~"
LINEATION = "lineation"
KEY = (
    f"The published words stand before the bracket, and {SAME_WORD} repeats the word among them. "
    "Only a witness’s reading is followed by a siglum."
)

_LABELS = {
    COMPOSED: "the poet’s alternative",
    MODEL: "model’s proposal",
    CONJECTURE: "conjecture",
    READER: "reader’s selection",
    NOTE: "note",
}


@dataclass
class Variant:
    nodes: Nodes
    origin: str
    kind: str = ""
    """For a witness's variant: substantive, case, punctuation, typography or lineation."""
    remark: str = ""
    """The editor's words, such as "omitted", which come before any reading."""
    sigla: list[str] = field(default_factory=list)
    by: str = ""
    share: float | None = None

    @property
    def label(self) -> str:
        """The sigla for a witness's variant; for any other, its origin and who made it."""
        if self.origin == WITNESS:
            return " ".join(self.sigla)
        return f"{_LABELS[self.origin]}, {self.by}" if self.by else _LABELS[self.origin]

    @property
    def group(self) -> object:
        """A key that is equal for neighbouring variants that can share one label."""
        return id(self) if self.origin in (WITNESS, NOTE) else self.label

    @property
    def is_accidental(self) -> bool:
        return self.origin == WITNESS and self.kind not in (SUBSTANTIVE, LINEATION)


@dataclass
class ApparatusEntry:
    line: int
    lemma: str
    """Empty where the entry is about the whole line."""
    variants: list[Variant] = field(default_factory=list)


def apparatus_of(edition: Edition) -> list[ApparatusEntry]:
    apparatus = _Apparatus(edition)
    if apparatus.lines:
        for witness in edition.about.witnesses:
            apparatus.add_witness(collate(edition.body, witness))
        for offer in offers_of(edition):
            apparatus.add_offer(offer)
    for place, note in placed_annotations(edition):
        if note.kind == NOTE:
            apparatus.add(place, Variant(letters(note.text), NOTE, by=note.by))
    return [apparatus.entries[place] for place in sorted(apparatus.entries)]


def layers_in(edition: Edition) -> list[str]:
    """Return the layers that have something to show in the edition's apparatus."""
    variants = [variant for entry in apparatus_of(edition) for variant in entry.variants]
    found = {ACCIDENTALS if each.is_accidental else each.origin for each in variants}
    return [
        name for name in LAYERS if name in found or (name == WITNESS and edition.about.witnesses)
    ]


def described(witness: Witness) -> str:
    lines = witness.extent and f"A fragment: {witness.extent}"
    title = witness.title and f"“{witness.title}”"
    parts = (title, witness.description, witness.date, witness.repository, lines)
    return " ".join(" ".join(part.split()).removesuffix(".") + "." for part in parts if part)


def provenance(edition: Edition) -> list[str]:
    """Sentences on where the lemmas and the proposals come from."""
    source, model = edition.about.source, edition.model
    said = [f"The published text: {source.removesuffix('.')}."] if source else []
    spans = [span for span in edition.about.authorship if span["by"] != PERSON]
    if any(span["by"] == UNKNOWN for span in spans):
        said.append("It is not known who wrote some of the published words.")
    if writers := sorted(
        {span.get("model", "not named") for span in spans if span["by"] != UNKNOWN}
    ):
        said.append(
            f"A language model ({', '.join(writers)}) wrote some of the published words. The "
            "poem’s page and its TEI say which."
        )
    if model and edition.has(MODEL):
        said.append(
            f"The proposals are those of the language model {model}. A proposal is no evidence of "
            "the poet’s drafts or intentions, even where a witness happens to have the same word."
        )
    return said


class _Apparatus:
    def __init__(self, edition: Edition) -> None:
        self._edition, self.lines = edition, published_lines(edition.body)
        self.entries: dict[Place, ApparatusEntry] = {}

    def add(self, place: Place, variant: Variant) -> None:
        if variant.is_accidental and not self._edition.has(ACCIDENTALS):
            return
        lemma = " ".join(self.lines[place.line - 1].text[place.start : place.end].split())
        variants = self.entries.setdefault(place, ApparatusEntry(place.line, lemma)).variants
        for other in variants:
            is_same = (other.nodes, other.remark) == (variant.nodes, variant.remark)
            if is_same and other.origin == variant.origin == WITNESS:
                other.sigla += [each for each in variant.sigla if each not in other.sigla]
                return
        variants.append(variant)

    def add_witness(self, collation: Collation) -> None:
        siglum = collation.witness.siglum

        def remark(line: int, said: str, nodes: Nodes = (), kind: str = LINEATION) -> None:
            self.add(Place(line, 0, 0), Variant(stripped(nodes), WITNESS, kind, said, [siglum]))

        for number in sorted(collation.extent - collation.by_line.keys()):
            remark(number, "line omitted")
        verse = [row for row in collation.rows if not row.line.is_heading]
        for before, row in zip([None, *verse], verse, strict=False):
            where = f"after line {row.after}" if row.after else "before line 1"
            if row.published is None:
                remark(row.after or 1, f"adds {where}:", row.line.nodes)
                continue
            line = self.lines[row.published - 1]
            if row.after is not None:
                remark(line.number, f"line stands {where}")
            elif _runs_on(before, row) and bool(row.line.blanks) != bool(line.blanks):
                said = "stanza break before" if row.line.blanks else "no stanza break before"
                remark(line.number, said, kind=TYPOGRAPHY)
            for difference in _joined(line, row.differences):
                place, variant = _variant(line, difference)
                variant.sigla.append(siglum)
                self.add(place, variant)

    def add_offer(self, offer: Offer) -> None:
        place, nodes = offer.place, self.lines[offer.place.line - 1].nodes
        lemma = reading(nodes[place.start : place.end])
        for word in offer.of(COMPOSED, MODEL, CONJECTURE, READER):
            at, variant = place, Variant(letters(word.text), word.origin)
            if not lemma.strip() or not word.text.strip():
                difference = Difference(place.start, place.end, variant.nodes)
                at, variant = _variant(self.lines[place.line - 1], difference)
            variant.origin, variant.kind = word.origin, ""
            # The site's own model is named once, in the heading of the apparatus.
            variant.by = word.by if word.is_imported else ""
            variant.share = word.weight.share if word.weight else None
            self.add(at, variant)
        for word in offer.of(WITNESS):
            for variant in self.entries[place].variants if place in self.entries else ():
                is_it = variant.kind == SUBSTANTIVE and fold(reading(variant.nodes)) == fold(
                    word.text
                )
                if is_it and word.weight and fold(word.text) != fold(lemma):
                    variant.share = word.weight.share
        if offer.selected is not None:
            remark = "" if offer.selected else "withdrawn"
            self.add(place, Variant(letters(offer.selected), READER, remark=remark))


def _runs_on(before: Row | None, row: Row) -> bool:
    """Whether the witness has this line straight after the published line before it."""
    return bool(before and before.after is None and before.published == (row.published or 0) - 1)


def _joined(line: PublishedLine, differences: Sequence[Difference]) -> list[Difference]:
    """Accidentals that touch make one entry: a word's capital with its quotation marks."""
    joined: list[Difference] = []
    for each in differences:
        if is_same_bracket(line.nodes[each.start : each.end], each.nodes):
            continue
        pair = (*joined[-1:], each)
        kinds = [kind_of(line.nodes[start:end], nodes) for start, end, nodes in pair]
        if joined and joined[-1].end == each.start and SUBSTANTIVE not in kinds:
            joined[-1] = Difference(joined[-1].start, each.end, joined[-1].nodes + each.nodes)
        else:
            joined.append(each)
    return joined


def _variant(line: PublishedLine, difference: Difference) -> tuple[Place, Variant]:
    """A difference that covers no published word takes a neighbouring word as its lemma."""
    start, end, nodes = difference
    kind = kind_of(line.nodes[start:end], nodes)
    remark = ""
    words = line.words
    before = bisect_right(words, start, key=lambda word: word.end)
    if not words or (before < len(words) and words[before].start < end):
        remark = "" if stripped(nodes) else "omitted"
    else:
        if not stripped(nodes) and not line.text[start:end].strip():
            remark = "other spacing" if line.text[:start].strip() else "other indent"
        if before:
            nodes = (*letters(SAME_WORD), *line.nodes[words[before - 1].end : start], *nodes)
            start = words[before - 1].start
        else:
            nodes = (*nodes, *line.nodes[end : words[0].start], *letters(SAME_WORD))
            end = words[0].end
    lemma = line.text[start:end]
    start, end = start + len(lemma) - len(lemma.lstrip()), start + len(lemma.rstrip())
    variant = Variant(() if remark else stripped(nodes), WITNESS, kind, remark)
    return Place(line.number, min(start, end), end), variant
