"""Candidates for single positions: proposed by two pools, then scored in the poem."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TypedDict

from scoring.arithmetic import entropy
from scoring.engine.core.scorer import NO_TRUNK
from scoring.engine.core.tree import Tokens, common_prefix
from scoring.engine.core.work import Work
from scoring.engine.menus.fill_in import WORDING, FillIn, Wording
from scoring.engine.menus.framing import FramedPassage
from scoring.engine.menus.spelling import Question, speller_for
from scoring.language.lexicon import Lexicon
from scoring.language.positions import Position
from scoring.language.words import written_like
from scoring.recipe import MENU_SIZE

PREFIX, FILL_IN = "prefix", "fill-in"

GLIMPSE_TOKENS = 4
"""Every candidate is first scored with only this many of the tokens that follow it."""

FINALISTS = 7
"""How many of them are then scored to the end of the passage."""

# A small model tends to propose words from its prompt.
_FRAME_WORDS = frozenset(["write", "poem", "poems", "poetry", "assistant", "user"])

Scores = dict[str, float]
"""Folded words, and by how many nats each scores above the poet's."""


class Candidate(TypedDict):
    text: str
    pools: list[str]
    gain: float
    """By how many nats the poem scores higher with this word than with the poet's."""


def menu_entropy(gains: Iterable[float]) -> float:
    """The entropy of the menu made of the poet's word and the best of `gains`."""
    return entropy([0.0, *sorted(gains, reverse=True)[: MENU_SIZE - 1]])


class Survey:
    """Asks about the positions of one passage, keeping what the questions have in common."""

    def __init__(self, framed: FramedPassage, lexicon: Lexicon, wording: Wording = WORDING) -> None:
        self._framed, self._lexicon = framed, lexicon
        self._scorer = framed.model.scorer
        self._speller = speller_for(framed.model.codec, lexicon)
        self._fill_in = FillIn(framed.model, wording)
        self._poem = self._question = NO_TRUNK

    @property
    def preparation_cost(self) -> int:
        return len(self._framed.published) + len(self._fill_in.unasked(self._framed.passage))

    def prepare(self) -> Work[None]:
        """Evaluate the published passage, alone and after the worked examples."""
        fill_in, trunks = self._fill_in, self._framed.model.trunks
        if fill_in.prompt.head not in trunks:
            head = fill_in.head
            trunks[fill_in.prompt.head] = (
                (yield from self._scorer.trunk(head)) if head else NO_TRUNK
            )
        unasked = fill_in.unasked(self._framed.passage)
        self._question = yield from self._scorer.trunk(unasked, trunks[fill_in.prompt.head])
        self._poem = yield from self._scorer.trunk(self._framed.published)

    def cost_of(self, position: Position) -> int:
        """About how many tokens `candidates` takes."""
        rest = len(self._framed.published) - len(self._framed.before(position.word.start))
        return (FINALISTS + 1) * (rest + 2) + len(self._framed.published) - self._framed.first + 120

    def screen(self, positions: Sequence[Position]) -> Work[list[Scores]]:
        """Each position's prefix pool with its glimpsed scores, all in one tree."""
        questions = [self.prefix_question(position) for position in positions]
        pools = yield from self._speller.leading_words(self._scorer, questions, self._poem)
        return (yield from self._gains(positions, pools, glimpse=True))

    def candidates(self, position: Position, screened: Scores) -> Work[list[Candidate]]:
        """The position's finalists from both pools, best first."""
        answers = yield from self.fill_in_pool(position)
        new = [word for word in answers if word not in screened]
        glimpsed = screened | (yield from self._gains([position], [new], glimpse=True))[0]
        finalists: list[str] = []
        taken: set[str] = set()
        for word in sorted(glimpsed, key=lambda word: (-glimpsed[word], word)):
            if len(finalists) < FINALISTS and taken.isdisjoint(forms := self._lexicon.forms(word)):
                finalists.append(word)
                taken |= forms
        gains = (yield from self._gains([position], [finalists], glimpse=False))[0]
        pools = {PREFIX: screened, FILL_IN: answers}
        return [
            {
                "text": written_like(position.word, word),
                "pools": [name for name, words in pools.items() if word in words],
                "gain": gains[word],
            }
            for word in sorted(gains, key=lambda word: -gains[word])
        ]

    def prefix_question(self, position: Position) -> Question:
        tokens, lead = self._framed.leading_up_to(position.word.start)
        return Question(tokens, lead, partial(self._admits, position, _FRAME_WORDS))

    def fill_in_pool(self, position: Position) -> Work[list[str]]:
        tokens, lead = self._fill_in.ask(self._framed.passage, position.word)
        admits = partial(self._admits, position, _FRAME_WORDS | self._fill_in.wording.words)
        asked = yield from self._scorer.trunk(tokens[:-1], self._question)
        questions = [Question(tokens, lead, admits)]
        return (yield from self._speller.leading_words(self._scorer, questions, asked))[0]

    def _admits(
        self, position: Position, echoes: frozenset[str], words: Sequence[str]
    ) -> list[str]:
        return position.admits((word for word in words if word not in echoes), self._lexicon)

    def _gains(
        self, positions: Sequence[Position], pools: Sequence[Sequence[str]], glimpse: bool
    ) -> Work[list[Scores]]:
        published = self._framed.published
        sequences: list[Tokens] = []
        firsts: list[int] = []
        for position, pool in zip(positions, pools, strict=True):
            word = position.word
            readings = [[(word.start, word.end, written_like(word, other))] for other in pool]
            versions = self._framed.encode([[], *readings])
            # The versions differ in length but share their ending, so the cut counts from the end.
            unread = len(published) - len(self._framed.before(word.end)) - GLIMPSE_TOKENS
            if glimpse and unread > 0:
                versions = [version[:-unread] for version in versions]
            sequences += versions
            shared = min(common_prefix(versions[0][:-1], other[:-1]) for other in versions)
            firsts += [shared] * len(versions)
        scores = iter((yield from self._scorer.score(sequences, firsts, self._poem)).tolist())
        gains = []
        for pool in pools:
            own = next(scores)
            gains.append({word: round(next(scores) - own, 3) for word in pool})
        return gains
