"""Every scored reading of a poem, one to a row, as CSV or JSON."""

import json
from collections.abc import Iterator
from itertools import product
from math import isinf
from typing import Any

from poems.formats.spreadsheet import write_csv
from poems.variorum.lines import place_of, published_lines
from scoring.arithmetic import scores_of, shares
from scoring.document import Document, Option, Table
from scoring.markup import Body
from scoring.recipe import MAX_POSITIONS

ScoredReading = tuple[tuple[Option, ...], float, float]
"""Its options, its score, and its share among the passage's readings."""


def write_readings_csv(document: Document) -> bytes:
    names = ("line", "published", "word", "origin")
    heading = ["passage", "log_prob_nats", "joint_share"]
    heading += [f"{name}_{number}" for number in range(1, MAX_POSITIONS + 1) for name in names]
    rows: list[list[object]] = [list(heading)]
    for number, table in enumerate(document["passages"], 1):
        places = _places(document, table)
        for options, score, share in _readings(table):
            cells = [
                cell
                for place, option in zip(places, options, strict=True)
                for cell in (place["line"], place["published"], option["text"], _origin(option))
            ]
            row = [number, score, share, *cells]
            rows.append(row + [""] * (len(heading) - len(row)))
    return write_csv(rows)


def write_readings_json(document: Document) -> bytes:
    passages = [
        {
            "positions": _places(document, table),
            "readings": [
                {"words": options, "log_prob_nats": score, "joint_share": share}
                for options, score, share in _readings(table)
            ],
            "word_menus": table.get("word_menus", []),
        }
        for table in document["passages"]
    ]
    about = {name: document.get(name) for name in ("text", "checksum", "table", "recipe")}
    return json.dumps({"format": 1, **about, "passages": passages}, ensure_ascii=False).encode()


def _places(document: Document, table: Table) -> list[dict[str, Any]]:
    text = document["text"]
    return [
        {
            "line": place_of(published_lines(Body(text)), menu["start"], menu["end"]).line,
            "start": menu["start"],
            "end": menu["end"],
            "published": text[menu["start"] : menu["end"]],
        }
        for menu in table["menus"]
    ]


def _readings(table: Table) -> Iterator[ScoredReading]:
    """Yield the readings in the table's order, skipping those with a withdrawn word."""
    if table["scores"] is None:
        return
    scores = scores_of(table).ravel()
    menus = [[_without_pools(option) for option in menu["options"]] for menu in table["menus"]]
    for options, score, share in zip(product(*menus), scores, shares(scores), strict=True):
        if not isinf(score):
            yield options, float(score), float(f"{share:.6g}")


def _without_pools(option: Option) -> Option:
    copy = option.copy()
    copy.pop("pools", None)
    return copy


def _origin(option: Option) -> str:
    return " + ".join(option["origins"]).replace(
        "witness", " ".join(["witness", *option.get("sigla", [])])
    )
