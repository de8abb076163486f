"""How much of a word's surprisal comes only from its beginning a line without a capital."""

from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

from scoring.engine.core.codec import Codec
from scoring.engine.core.transfer import to_device


def surprisal_of_case(codec: Codec, probabilities: Tensor, tokens: Tensor) -> Tensor:
    """For each row of predictions and the token that came there, the greater of two measures.

    One is how much likelier the token is in either case. The other, which needs no token for the
    word with a capital, is the surprisal of there being no capital at all.
    """
    lacks_capital, twins = _cases(codec, probabilities.shape[1], probabilities.device)
    own, twin = probabilities.gather(1, torch.stack([tokens, twins[tokens]], 1)).unbind(1)
    either = (own + twin * (twins[tokens] != tokens)).log() - own.log()
    return torch.maximum(either, -(probabilities @ lacks_capital.to(probabilities.dtype)).log())


@lru_cache(maxsize=6)
def _cases(codec: Codec, size: int, device: torch.device) -> list[Tensor]:
    """For each token: whether it lacks a capital, and the same with one, or else itself."""
    pieces = (codec.pieces + [""] * size)[:size]
    numbers = {piece: token for token, piece in enumerate(pieces) if piece}
    lacks, twins = [], []
    for token, piece in enumerate(pieces):
        word = piece.lstrip()
        lacks.append(int(not word[:1].isupper()))
        twins.append(numbers.get(piece.removesuffix(word) + word[:1].upper() + word[1:], token))
    return to_device(device, np.array(lacks), np.array(twins))
