"""Convert authorship between a body as typed, with its markup, and the poem's plain text."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from poems.loom.runs import READER, Run, Runs, joined
from scoring.authorship import MODEL, PERSON, UNKNOWN, Authorship, Span, hands_of, spans_of
from scoring.markup import parse
from scoring.typed_offsets import sources


def authorship_of(typed: str, runs: Sequence[Run]) -> Authorship:
    """Convert runs to a page's spans. A model's word stays the model's if a reader chose it."""
    hands = [hand for run in runs for hand in [_published_hand(run)] * run.length]
    spans = spans_of(hands[source] for source in sources(typed))
    return {"text": parse(typed).text, "spans": spans}


def _published_hand(run: Run) -> tuple[str, str]:
    if run.by == MODEL or (run.by == READER and run.model):
        return MODEL, run.model
    return (UNKNOWN if run.by == UNKNOWN else PERSON), ""


def runs_of(typed: str, spans: Iterable[Span], person: str) -> Runs:
    """Convert a page's spans to runs. People's words and all markup are credited to `person`."""
    hands = [(person, "")] * len(typed)
    found = sources(typed)
    for source, hand in zip(found, hands_of(spans, len(found)), strict=False):
        if hand[0] != PERSON:
            hands[source] = hand
    return joined(Run(len(list(same)), *hand) for hand, same in groupby(hands))
