"""Every witness can be rebuilt, exactly, from the published text and the printed apparatus."""

import random

import pytest

from poems.formats.apparatus_files import write_apparatus_text
from poems.formats.tei.writer import write_tei
from poems.variorum.edition import Witness
from poems.variorum.transcription import parse
from tests.editions import Rebuilt, checked, edition_of
from tests.poems.variorum.printed import Printed, as_transcribed

SCRIPTS = [
    "the the The a A and of sea wall rain heron stands shallows we will go o’er still grey door",
    "the B 2 omitted line ~ | / [sic] ] {x} 1891 x² — & *soft* *very* night light salt stone",
    "नदी सदी की के में पानी बहती है और रात दिन चाँद",
    "ἡ ὁ θάλασσα καὶ νύξ φῶς ὕδωρ ῥεῖ море и ночь свет",
    "הים הלילה אור מים של البحر الليل نور ماء في",
    "雨 雪 の の 日 山 川 古 池 や 蛙 水 音",
    "ฝน ตก น้ำ ทะเล คืน แสง ที่ และ",
]
MARKS = ["{{del: {}}}", "{{add: {}}}", "{{unclear: {}}}", "[{} / other]", "{{gap}}", "{{del: x}}{}"]
MARKS += ["{{gap: not reported}}"]
SIGNS = [",", ";", ".", " -", "!", "”"]


class Scribe:
    """Writes a poem in one script, and copies it with mistakes. A line is a list of words."""

    def __init__(self, seed):
        self.draw = random.Random(seed)
        self.words = SCRIPTS[seed % len(SCRIPTS)].split()
        self.space = "" if "雨" in self.words else " "
        self.poem = [self.line() for _ in range(self.draw.randint(1, 9))]
        for _ in range(self.draw.randint(0, 2)):
            self.stanza(self.poem, self.draw.randrange(len(self.poem)), 0)

    def word(self):
        sign = self.draw.choice(SIGNS) if self.draw.random() < 0.15 else ""
        return self.draw.choice(self.words) + sign

    def line(self):
        return [self.word() for _ in range(self.draw.randint(1, 8))]

    def typed(self, lines):
        return "\n".join(self.space.join(line) for line in lines)

    def copy(self, lines):
        lines = [list(line) for line in lines]
        for edit in self.draw.choices(EDITS, k=self.draw.randint(1, 7)):
            row = self.draw.choice([at for at, line in enumerate(lines) if line])
            getattr(self, edit)(lines, row, self.draw.randrange(len(lines[row])))
        return self.typed(lines)

    def change(self, lines, row, at):
        lines[row][at : at + self.draw.randint(1, 2)] = self.line()[: self.draw.randint(1, 2)]

    def add(self, lines, row, at):
        lines[row].insert(at + self.draw.randint(0, 1), self.word())

    def drop(self, lines, row, at):
        if len(lines[row]) > 1:
            del lines[row][at]

    def swap(self, lines, row, at):
        lines[row].insert(max(0, at + self.draw.randint(-3, 2)), lines[row].pop(at))

    def hyphenate(self, lines, row, at):
        lines[row][at : at + 2] = [
            self.draw.choice(["-", "", "  ", "\u00a0"]).join(lines[row][at : at + 2])
        ]

    def recase(self, lines, row, at):
        lines[row][at] = lines[row][at].swapcase()

    def punctuate(self, lines, row, at):
        word = lines[row][at]
        lines[row][at] = self.draw.choice([f"“{word}”", word.rstrip(",;.!") or word, f"{word},"])

    def mark(self, lines, row, at):
        lines[row][at] = self.draw.choice(MARKS).format(lines[row][at])

    def indent(self, lines, row, at):
        lines[row][0] = self.draw.choice(["  ", "\t", "\u00a0 "]) + lines[row][0]

    def split(self, lines, row, at):
        if at:
            lines[row : row + 1] = lines[row][:at], lines[row][at:]

    def join(self, lines, row, at):
        lines[row : row + 2] = [[word for line in lines[row : row + 2] for word in line]]

    def move(self, lines, row, at):
        block = [lines.pop(row) for _ in lines[row : row + 1 + at % 2]]
        place = self.draw.randint(0, len(lines))
        lines[place:place] = block

    def add_line(self, lines, row, at):
        lines.insert(row + at % 2, self.line())

    def drop_line(self, lines, row, at):
        if sum(map(bool, lines)) > 1:
            del lines[row]

    def stanza(self, lines, row, at):
        lines.insert(row, [])

    def headed(self, text):
        rows = text.split("\n")
        rows.insert(self.draw.randrange(len(rows)), "# Part")
        return "\n".join(rows) if self.draw.random() < 0.2 else text


EDITS = """change add drop swap hyphenate recase punctuate mark indent split split join join move
    add_line drop_line stanza""".split()


def edition_for(seed):
    scribe = Scribe(seed)
    verse = [line for line in scribe.poem if line]
    first = scribe.draw.randint(1, len(verse))
    last = scribe.draw.randint(first, len(verse))
    fragment = Witness("2", scribe.copy(verse[first - 1 : last]), extent=f"{first}-{last}")
    copies = scribe.copy(scribe.poem), scribe.headed(scribe.copy(scribe.poem))
    numbers = f"101-{100 + len(verse)}" if seed % 3 == 0 else ""
    return edition_of(
        scribe.headed(scribe.typed(scribe.poem)), *copies, fragment, line_numbers=numbers
    )


@pytest.mark.parametrize("script", range(len(SCRIPTS)))
def test_each_witness_is_rebuilt_from_the_printed_apparatus(script):
    for seed in range(script, 700, len(SCRIPTS)):
        edition = edition_for(seed)
        printed = Printed(text := write_apparatus_text(edition).decode())
        for witness in edition.about.witnesses:
            expected = as_transcribed(witness.transcription)
            assert printed.rebuild(witness.siglum) == expected, (seed, witness, text)


def test_each_witness_is_rebuilt_from_the_tei():
    for seed in range(140):
        edition = edition_for(seed)
        root = checked(write_tei(edition), validate=False)
        for witness, name in zip(edition.about.witnesses, ["A", "B", "w2"], strict=True):
            assert Rebuilt(root, name).rows == list(parse(witness.transcription)), seed


def test_lines_that_are_only_divided_differently_are_never_said_to_be_omitted_or_added():
    for seed in range(350):
        scribe = Scribe(seed)
        poem = [[f"{word}{n}x{at}" for at, word in enumerate(scribe.line())] for n in range(6)]
        lines = [list(line) for line in poem]
        row = scribe.draw.randrange(5)
        scribe.draw.choice([scribe.split, scribe.join])(lines, row, len(lines[row]) // 2)
        text = write_apparatus_text(edition_of(scribe.typed(poem), scribe.typed(lines))).decode()
        entries = [words for _, words in Printed(text).said["A"]]
        assert len(entries) == (lines != poem), (seed, text)
        assert all(" / " in each or each.startswith("lines joined") for each in entries), seed
