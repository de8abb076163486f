"""The whole-poem question with which the target model fills a gap, where no masked model does."""

from collections.abc import Callable, Sequence
from functools import partial

from scoring.engine.core.scorer import NO_TRUNK, Trunk
from scoring.engine.core.work import Work, unmetered
from scoring.engine.menus.framing import FramedPassage
from scoring.engine.menus.spelling import Question, Speller
from scoring.language.words import Word

# Model-written verses for the worked examples, each with the word that is asked for. In each,
# what comes after the gap gives the word away.
_EXAMPLES = [
    ("All night the ferry crossed the strait,\nits cabins lit, its engines slow.", "ferry"),
    ("She folded up the winter quilts.\nSwallows were nesting in the eaves.", "Swallows"),
    ("We drank the bitter tea in silence,\nthere being no sugar in the house.", "bitter"),
]

# Of seven wordings that were tried, this one's words scored highest in the poem.
_QUESTION = "{}____{}\n\nCopy this out with the gap filled."
# A small model tends to repeat the question's own words as its answer.
_ECHOES = frozenset(["answer", "blank", "copy", "filled", "gap", "missing", "word"])


class FillIn:
    def __init__(self, framed: FramedPassage) -> None:
        self._model, self._passage, codec = framed.model, framed.passage, framed.model.codec
        examples = [
            (_QUESTION.format(*poem.split(word)), poem[: poem.index(word)] + word)
            for poem, word in _EXAMPLES
        ]
        # A small context has no room for both the examples and the poem.
        self._opening, tail = codec.prompt(examples if framed.model.context_length >= 2048 else [])
        self._head = codec.encode_own(self._opening)
        self._tail = codec.encode_own(tail, opens=False)
        self._unasked = self._head + codec.encode(self._passage.text)
        self.preparation_cost = len(self._unasked)

    def prepare(self) -> Work[Trunk]:
        """Evaluate the examples and the passage with no gap: what most questions begin with."""
        scorer, trunks, head = self._model.scorer, self._model.trunks, self._opening
        if head not in trunks:
            trunks[head] = (yield from scorer.trunk(self._head)) if self._head else NO_TRUNK
        return (yield from scorer.kept(self._unasked, partial(scorer.trunk, base=trunks[head])))

    def answers(
        self, speller: Speller, word: Word, admits: Callable[[Sequence[str]], list[str]]
    ) -> Work[list[str]]:
        text, base, scorer = self._passage.text, self._passage.start, self._model.scorer
        before, after = text[: word.start - base], text[word.end - base :]
        texts = [_QUESTION.format(before, after), before.removesuffix(" ")]
        asked, begun = self._model.codec.encode_all(texts)
        tokens = self._head + asked + self._tail + begun
        question = Question(
            tokens,
            " " if before.endswith(" ") else "",
            lambda words: admits([each for each in words if each not in _ECHOES]),
        )
        unasked = yield from unmetered(self.prepare())
        trunk = yield from scorer.trunk(tokens[:-1], unasked)
        return (yield from speller.leading_words(scorer, [question], trunk))[0]
