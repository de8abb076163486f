"""How much each word of a passage surprises the target model, which orders the words' scoring."""

from collections.abc import Sequence

import torch

from scoring.engine.core.case import surprisal_of_case
from scoring.engine.core.tree import common_prefix
from scoring.engine.core.work import Work, unmetered
from scoring.engine.menus.framing import FramedPassage
from scoring.language.words import Word, opens_line_in_lower_case


def measure_surprise(framed: FramedPassage, words: Sequence[Word]) -> Work[list[float]]:
    """Each word's surprisal in nats: that of its tokens, less what only its lower case adds."""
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
    trunk = yield from framed.trunk()
    sums = [-trunk.log_probabilities[start : max(end, start + 1)].sum() for start, end in spans]
    text, base = framed.passage.context + framed.passage.text, framed.passage.start
    lower = [
        at
        for at, word in enumerate(words)
        if opens_line_in_lower_case(text, len(framed.passage.context) + word.start - base)
    ]
    if lower:
        asking = framed.model.scorer.predict([published[: spans[at][0]] for at in lower], trunk)
        rows = torch.from_numpy((yield from unmetered(asking))[:, 0]).double().exp()
        tokens = torch.tensor([published[spans[at][0]] for at in lower])
        cases = surprisal_of_case(framed.model.codec, rows, tokens).tolist()
        for at, case in zip(lower, cases, strict=True):
            sums[at] -= case
    return [round(float(each), 2) for each in sums]
