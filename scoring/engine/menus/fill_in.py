"""The whole-poem question whose answers make the fill-in pool."""

from dataclasses import dataclass

from scoring.engine.core.codec import Exchange
from scoring.engine.core.model import LanguageModel
from scoring.engine.core.tree import Tokens
from scoring.language.words import Word, find_words
from scoring.passages import Passage

# Model-written verses for the worked examples, each with the word that is asked for. In each,
# what comes after the gap gives the word away.
_EXAMPLES = [
    ("All night the ferry crossed the strait,\nits cabins lit, its engines slow.", "ferry"),
    ("She folded up the winter quilts.\nSwallows were nesting in the eaves.", "Swallows"),
    ("We drank the bitter tea in silence,\nthere being no sugar in the house.", "bitter"),
]


@dataclass(frozen=True)
class Wording:
    """Both may use {gapped}, the poem with a gap for the word, and {before}, the poem up to it."""

    question: str
    answer: str
    """The start of the answer, written for the model, up to the word."""
    examples: int = len(_EXAMPLES)

    def ask(self, poem: str, start: int, end: int) -> Exchange:
        fields = {"gapped": f"{poem[:start]}____{poem[end:]}", "before": poem[:start]}
        return self.question.format(**fields), self.answer.format(**fields)

    def worked_example(self, poem: str, word: str) -> Exchange:
        start = poem.index(word)
        question, answer = self.ask(poem, start, start + len(word))
        return question, answer + word

    @property
    def words(self) -> frozenset[str]:
        """The words of the question itself, which a small model tends to repeat as its answer."""
        texts = (self.question, self.answer, "answer blank gap missing word")
        return frozenset(word.text.lower() for text in texts for word in find_words(text))


WORDING = Wording("{gapped}\n\nCopy this out with the gap filled.", "{before}")
"""The best of those that `tests.benchmarks.prompts` compares."""


class FillIn:
    """One wording of the question, as tokens for one model."""

    def __init__(self, model: LanguageModel, wording: Wording = WORDING) -> None:
        self._codec, self.wording = model.codec, wording
        # A small context has no room for both the examples and the poem.
        count = wording.examples if model.context_length >= 2048 else 0
        self.prompt = model.codec.prompt(
            [wording.worked_example(*each) for each in _EXAMPLES[:count]]
        )
        self.head = model.codec.encode_own(self.prompt.head)
        self._tail = model.codec.encode_own(self.prompt.tail)

    def unasked(self, passage: Passage) -> Tokens:
        """The examples and the passage with no gap: what most questions about it begin with."""
        question = self.wording.question.partition("{")[0] + passage.text
        return self.head + self._codec.encode(question)

    def ask(self, passage: Passage, word: Word) -> tuple[Tokens, str]:
        """The tokens up to the answer's word, and the space that the word begins with."""
        span = word.start - passage.start, word.end - passage.start
        question, answer = self.wording.ask(passage.text, *span)
        asked, begun = self._codec.encode_all([question, answer.removesuffix(" ")])
        return self.head + asked + self._tail + begun, " " if answer.endswith(" ") else ""
