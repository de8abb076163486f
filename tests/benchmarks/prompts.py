"""Compares wordings of the fill-in question on the sample poems, with the default CPU model."""

from collections import Counter

from scoring.engine.core.model import CPU_MODEL, load_model
from scoring.engine.core.work import finish
from scoring.engine.menus.fill_in import WORDING, Wording
from scoring.engine.menus.framing import cut_for, passage_limits
from scoring.engine.menus.survey import FILL_IN, Survey
from scoring.language.lexicon import lexicon_for
from scoring.language.positions import Position, find_positions
from scoring.language.words import fold
from tests import corpus

POSITIONS_A_POEM = 8
GAPPED_LINE = "{gapped}\n\nWrite out the line that has a gap, with the missing word."
MOST_PREFILLED_WORDS = 12


class Rival(Wording):
    """A wording that may also use {poem}, {after}, {word} and {line}, the line so far."""

    def ask(self, poem, start, end):
        before, after = poem[:start], poem[end:]
        fields = {
            "gapped": f"{before}____{after}",
            "poem": poem,
            "before": before,
            "after": after,
            "word": poem[start:end],
            "line": " ".join(
                before.rpartition("\n")[2].lstrip().split(" ")[-MOST_PREFILLED_WORDS:]
            ),
        }
        return self.question.format(**fields), self.answer.format(**fields)

    def worked_example(self, poem, word):
        question, answer = super().worked_example(poem, word)
        rest_of_line = poem.partition(word)[2].partition("\n")[0]
        return question, answer + rest_of_line if "{line}" in self.answer else answer


WORDINGS = {
    "asked plainly": Rival("{gapped}\n\nWhich word is missing?", "", examples=0),
    "the word alone, with examples": Rival(
        "{gapped}\n\nWhich word is missing?", "The missing word is "
    ),
    "the gap's line, no examples": Rival(GAPPED_LINE, "{line}", examples=0),
    "the gap's line, with examples": Rival(GAPPED_LINE, "{line}"),
    "the whole poem again, with examples": WORDING,
    "the poem's end first, with examples": Rival(
        "Write the start of a poem that ends like this:\n...{after}", "{before}"
    ),
    "another word for the poet's, with examples": Rival(
        '{poem}\n\nRewrite the line that has "{word}" with another word in its place.', "{line}"
    ),
}


class Unguarded(Position):
    """A position that lets a pool offer the poet's own word."""

    def admits(self, candidates, lexicon):
        own = fold(self.word.text).removesuffix("'s")
        return [
            word for word in candidates if word == own or Position.admits(self, [word], lexicon)
        ]


def finds_own_word(survey, position):
    """Whether the prefix pool, and whether the fill-in pool, would have offered the poet's word."""
    unguarded = Unguarded(**vars(position))
    own = fold(position.word.text).removesuffix("'s")
    pools = finish(survey.screen([unguarded]))[0], finish(survey.fill_in_pool(unguarded))
    return tuple(own in pool for pool in pools)


def main():
    model, lexicon = load_model(CPU_MODEL), lexicon_for("en")
    tallies = {name: Counter() for name in WORDINGS}
    for text in corpus.samples().values():
        framed = cut_for(model, text, passage_limits(model))[0]
        every = find_positions(text, lexicon)
        positions = [every[n * len(every) // POSITIONS_A_POEM] for n in range(POSITIONS_A_POEM)]
        for name, wording in WORDINGS.items():
            survey = Survey(framed, lexicon, wording)
            finish(survey.prepare())
            for position, screened in zip(positions, finish(survey.screen(positions)), strict=True):
                menu = finish(survey.candidates(position, screened))[:4]
                tallies[name].update(
                    positions=1,
                    options=len(menu),
                    alone=sum(option["pools"] == [FILL_IN] for option in menu),
                    gain=sum(option["gain"] for option in menu),
                    own=finds_own_word(survey, position)[1],
                )
    print("| Wording | Options from it alone | Mean gain, nats | Finds the poet's word |")
    for name, tally in tallies.items():
        wording = WORDINGS[name]
        own = (
            "shown it"
            if "{word}" in wording.question
            else f"{tally['own'] / tally['positions']:.0%}"
        )
        print(
            f"| {name}{' (used)' if wording == WORDING else ''} "
            f"| {tally['alone'] / tally['options']:.0%} "
            f"| {tally['gain'] / tally['options']:.2f} | {own} |"
        )


if __name__ == "__main__":
    main()
