"""How far a table's stored scores are from the same readings scored in float64."""

import numpy as np

from scoring.arithmetic import menu_shares
from scoring.composed import Resolution
from scoring.document import Document, Precision, shape
from scoring.engine.core.model import LanguageModel
from scoring.engine.core.work import Work
from scoring.engine.menus.framing import FramedPassage
from scoring.engine.menus.table import reading_of
from scoring.errors import ModelError
from scoring.passages import passages_at


def measure_precision(document: Document, exact: LanguageModel, sample: int) -> Work[Precision]:
    """Rescore with `exact` every menu as it stands at `sample` readings of each passage.

    Those readings are the published one, the likeliest, and others drawn with a fixed seed.
    """
    recipe = document["recipe"]
    names = "revision", "frame", "tokenizing"
    if any(recipe.get(name) != exact.recipe.get(name) for name in names):
        raise ModelError(
            f"The table was scored by another revision of “{recipe['model']}” than the one here, "
            "or under another frame or tokenizing. Score the poem again."
        )
    seen = Resolution(document["text"], recipe["composed"])
    spans = [(each["start"], each["end"]) for each in map(seen.resolved, document["passages"])]
    passages = passages_at(seen.text, spans, exact.codec.count, recipe["context_tokens"])
    random = np.random.default_rng(0)
    nats = points = 0.0
    readings = 0
    for table, passage in zip(document["passages"], passages, strict=True):
        if table["scores"] is None:
            continue
        framed = FramedPassage(exact, passage)
        menus = [seen.resolved(menu) for menu in table["menus"]]
        sizes = shape(menus)
        stored = np.array(table["scores"]).reshape(sizes)
        cells = [0, int(stored.argmax()), *random.integers(stored.size, size=sample)][:sample]
        centres = [tuple(map(int, np.unravel_index(cell, sizes))) for cell in cells]
        selections = sorted(
            {
                (*centre[:menu], option, *centre[menu + 1 :])
                for centre in centres
                for menu, size in enumerate(sizes)
                for option in range(size)
            }.union(centres)
        )
        sequences = framed.encode([reading_of(menus, each) for each in selections])
        scores = yield from exact.scorer.score(sequences, [framed.first] * len(sequences))
        rescored = stored.copy()
        for selection, score in zip(selections, scores, strict=True):
            rescored[selection] = score
        readings += len(selections)
        nats = max(nats, float(np.abs(rescored - stored).max()))
        for centre in centres:
            for menu in range(len(sizes)):
                moved = menu_shares(rescored, centre, menu) - menu_shares(stored, centre, menu)
                points = max(points, 100 * float(np.abs(moved).max()))
    return {"nats": round(nats, 6), "share_points": round(points, 4), "readings": readings}
