"""How much each word of a passage surprises the target model, which orders the words' scoring."""

from collections.abc import Sequence

from scoring.engine.core.tree import common_prefix
from scoring.engine.core.work import Work
from scoring.engine.menus.framing import FramedPassage
from scoring.language.words import Word


def measure_surprise(framed: FramedPassage, words: Sequence[Word]) -> Work[list[float]]:
    """Each word's surprisal in nats: that of its tokens, summed."""
    published = framed.published
    spans = [
        (
            max(framed.first, common_prefix(framed.leading_up_to(word.start)[0], published[:-1])),
            len(published) - framed.tokens_after(word.end),
        )
        for word in words
    ]
    if not spans:
        return []
    values = (yield from framed.trunk()).log_probabilities
    return [round(-float(values[start : max(end, start + 1)].sum()), 2) for start, end in spans]
