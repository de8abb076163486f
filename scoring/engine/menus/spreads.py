"""How open each word of a passage looks from one pass, which orders the shortlist."""

from collections.abc import Sequence

import numpy as np

from scoring.arithmetic import entropy
from scoring.engine.core.tree import common_prefix
from scoring.engine.core.work import Work
from scoring.engine.menus.framing import FramedPassage
from scoring.engine.menus.spelling import speller_for
from scoring.language.lexicon import Lexicon
from scoring.language.positions import Position
from scoring.recipe import MENU_SIZE


def measure_spreads(
    framed: FramedPassage, positions: Sequence[Position], lexicon: Lexicon
) -> Work[dict[str, list[float]]]:
    """For each position, the entropy of its own first token and the four leading other words."""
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
    return {"spreads": spreads}
