"""Stage 1: one pass over a passage, giving each token's surprisal and each word's spread."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from scoring.arithmetic import entropy
from scoring.engine.framing import FramedPassage
from scoring.engine.spelling import speller_for
from scoring.engine.tree import common_prefix
from scoring.engine.work import Work
from scoring.lexicon import Lexicon
from scoring.positions import Position
from scoring.recipe import MENU_SIZE


class StallMap(TypedDict):
    tokens: list[int]
    surprisals: list[float]
    spreads: list[float]
    """For each position, the entropy of its own first token and the four leading other words."""


def map_stalls(
    framed: FramedPassage, positions: Sequence[Position], lexicon: Lexicon
) -> Work[StallMap]:
    tokens = framed.published[framed.first :]
    rows = (yield from framed.model.scorer.predict([framed.published[:-1]], last=len(tokens)))[0]
    predictions = rows.numpy()
    whole_words = speller_for(framed.model.codec, lexicon).whole_words
    spreads = []
    for position in positions:
        before, lead = framed.leading_up_to(position.word.start)
        at = int(
            np.clip(common_prefix(before, framed.published) - framed.first, 0, len(tokens) - 1)
        )
        others = predictions[at, whole_words[lead][whole_words[lead] != tokens[at]]]
        leading = np.sort(others)[-(MENU_SIZE - 1) :]
        spreads.append(round(entropy([predictions[at, tokens[at]], *leading]), 4))
    surprisals = -predictions[np.arange(len(tokens)), tokens]
    return {
        "tokens": tokens,
        "surprisals": [round(value, 4) for value in surprisals.tolist()],
        "spreads": spreads,
    }
