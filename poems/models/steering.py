"""An editor's pins, closed words, vetoes and offers, as a poem's `steering` field holds them."""

from typing import TypedDict

from scoring.anchors import Anchor, Offer, locate
from scoring.masks import Veto


class Steering(TypedDict, total=False):
    pins: list[Anchor]
    closed: list[Anchor]
    vetoes: list[list[str]]
    offers: list[Offer]


def offsets(anchors: list[Anchor], text: str) -> tuple[int, ...]:
    """Where the anchored words now start. One whose word has gone lies dormant."""
    return tuple(sorted({at for anchor in anchors if (at := locate(anchor, text)) is not None}))


def vetoes(steering: Steering) -> tuple[Veto, ...]:
    return tuple(sorted((word, option) for word, option in steering.get("vetoes", [])))


def describe(steering: Steering) -> list[str]:
    return [
        *(f"“{anchor['word']}” pinned open" for anchor in steering.get("pins", [])),
        *(f"“{anchor['word']}” closed" for anchor in steering.get("closed", [])),
        *(f"“{option}” vetoed for “{word}”" for word, option in vetoes(steering)),
        *(
            f"“{offer['text']}” offered for “{offer['anchor']['word']}”"
            for offer in steering.get("offers", [])
        ),
    ]
