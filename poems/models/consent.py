"""Whether a model may see a poem."""

from enum import Enum, auto
from typing import Protocol

from django.db import models

from poems.models.languages import model_is_set_up_for


class Consent(models.TextChoices):
    UNRECORDED = "unrecorded", "Not recorded"
    GIVEN = "given", "The poet agrees to Remix Mode"
    NOT_NEEDED = "not-needed", "Not needed: the poem is in the public domain"
    REFUSED = "refused", "The poet declines: no model may see the poem"


class Bar(Enum):
    """Why a poem is kept from the models."""

    REFUSED = auto()
    SWITCHED_OFF = auto()
    LANGUAGE = auto()
    """The poem is not scored, but nobody objects to a model: saved remixes and looms go on."""


class Wishes(Protocol):
    """A poem, or a named row of these fields."""

    consent: str
    remix_enabled: bool
    language: str
    score_any_language: bool


WISHES = tuple(Wishes.__annotations__)


def bar_to_models(poem: Wishes) -> Bar | None:
    if poem.consent == Consent.REFUSED:
        return Bar.REFUSED
    if not poem.remix_enabled:
        return Bar.SWITCHED_OFF
    if not (poem.score_any_language or model_is_set_up_for(poem.language)):
        return Bar.LANGUAGE
    return None
