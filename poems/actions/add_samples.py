"""Give a new site six poems, to be scored like any others."""

from dataclasses import replace
from pathlib import Path

from django.db import transaction

from poems.actions.import_poem import collect, import_poem
from poems.actions.request_scoring import treat_as_bulk
from poems.formats.text import read_text
from poems.models import PoemPage

SAMPLES = Path(__file__).resolve().parent.parent / "samples"

_AUTHOR = "A language model"
_NOTE = (
    "A model-written sample. The model that wrote it is not the one that proposes its alternatives."
)


@transaction.atomic
def add_samples() -> None:
    poems = [read_text(path.read_text(encoding="utf-8")) for path in SAMPLES.glob("*.txt")]
    pages = [
        import_poem(
            replace(poem, poet=_AUTHOR),
            publish=True,
            note=_NOTE,
            # The shortest goes first and opens few words, so that there is soon something to try.
            budget=PoemPage.Budget.AUTO if number else PoemPage.Budget.QUICK,
        )
        for number, poem in enumerate(sorted(poems, key=lambda poem: len(poem.text)))
    ]
    treat_as_bulk(pages)
    introduction = "<p>Model-written poems in several forms, to try Remix Mode on.</p>"
    collect("Six Samples", pages, publish=True, introduction=introduction)
