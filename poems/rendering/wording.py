"""Phrases that pages, the admin and commands share."""

from collections.abc import Sequence

from poems.rendering.verse import verse_line
from scoring.authorship import MODEL, PERSON, Span
from scoring.document import Option

_ORIGINS = {
    "published": "the poet’s word",
    "composed": "the poet’s alternative",
    "witness": "a witness’s reading",
    "model": "the model’s proposal",
    "editor": "the editor’s offer",
}


def origin_of(option: Option) -> str:
    sigla = option.get("sigla", [])
    named = [*sigla[:3], f"{len(sigla) - 3} others"] if len(sigla) > 4 else sigla
    names = {**_ORIGINS, **({"witness": f"the reading of {', '.join(named)}"} if sigla else {})}
    if by := option.get("by"):
        names["published"] = "published, written by a model" if by == MODEL else "as published"
    return " and ".join(names[origin] for origin in option["origins"])


def duration(seconds: float) -> str:
    if seconds < 55:
        return f"about {max(5, 5 * round(seconds / 5))} seconds"
    minutes = round(seconds / 60)
    return "about a minute" if minutes == 1 else f"about {minutes} minutes"


def percent(share: float) -> str:
    """Format a share as a percentage, without rounding it to 0% or up to 100%."""
    if share < 0.001:
        return "<0.1%"
    return ">99.9%" if 0.999 < share < 1 else f"{share:.1%}"


def disclosure(text: str, spans: Sequence[Span]) -> list[tuple[int, str, str]]:
    """The line, the words and the writer of each stretch not known to be a person's."""
    listed = []
    for span in spans:
        words = text[span["start"] : span["end"]]
        if span["by"] != PERSON and words.strip():
            line = verse_line(text, span["end"] - len(words.lstrip()))
            model = f"the language model {span['model']}" if "model" in span else "a language model"
            writer = model if span["by"] == MODEL else "writer unknown"
            listed.append(
                (line, " / ".join(filter(None, map(str.strip, words.split("\n")))), writer)
            )
    return listed
