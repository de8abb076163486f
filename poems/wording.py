"""Phrases that pages, the admin and commands share."""

from scoring.document import Option

_ORIGINS = {
    "published": "the poet’s word",
    "composed": "the poet’s alternative",
    "model": "the model’s proposal",
}


def origin_of(option: Option) -> str:
    return " and ".join(_ORIGINS[origin] for origin in option["origins"])


def duration(seconds: float) -> str:
    if seconds < 55:
        return f"about {max(5, 5 * round(seconds / 5))} seconds"
    minutes = round(seconds / 60)
    return "about a minute" if minutes == 1 else f"about {minutes} minutes"


def percent(share: float) -> str:
    """A share, never rounded to nothing or to everything."""
    if share < 0.001:
        return "<0.1%"
    return ">99.9%" if 0.999 < share < 1 else f"{share:.1%}"
