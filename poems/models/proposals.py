"""What workers write. None of it belongs to a page: pages find it by their text's checksum."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db import models

from poems.models.immutable import ImmutableModel
from poems.models.stored import OffPage
from scoring.document import Document, all_menus, words_of
from scoring.recipe import Request, digest


class Outline(NamedTuple):
    """What a stored result answers, without its document."""

    pk: int
    request_key: str
    checksum: str
    composed: bool


def best_result(request: Request, stored: Iterable[Outline]) -> int | None:
    """Which result serves: the newest for this request or, until there is one, for its text."""
    key, text = request.key, (request.checksum, request.composed)
    complete = (each for each in stored if each.request_key)
    fitting = [each for each in complete if (each.checksum, each.composed) == text]
    best = max(fitting, key=lambda each: (each.request_key == key, each.pk), default=None)
    return best.pk if best else None


class ProposalQuerySet(models.QuerySet["ModelProposal"]):
    def outlines(self) -> list[Outline]:
        return [Outline(*row) for row in self.values_list(*Outline._fields)]


class ModelProposal(ImmutableModel):
    """A remix document: a text's menus and the score of every reading."""

    checksum = models.CharField(max_length=64, db_index=True)
    request_key = models.CharField(max_length=64, db_index=True)
    """Empty for an unfinished result, which serves only the remixes that were saved from it."""
    composed = models.BooleanField(default=False)
    fingerprint = models.CharField(max_length=12)
    """The result's name. It changes with the text, the recipe or any option."""
    document = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ProposalQuerySet.as_manager()

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return self.fingerprint

    @classmethod
    def of(cls, document: Document, request_key: str = "") -> "ModelProposal":
        """A row for the document, which is not stored yet."""
        named: list[object] = [
            document["checksum"],
            document["recipe"],
            words_of(all_menus(document)),
        ]
        if not request_key:  # Its menus may be all there, and its table still the first.
            named.append([len(table["scores"] or ()) for table in document["passages"]])
        return cls(
            checksum=document["checksum"],
            request_key=request_key,
            composed=document["recipe"]["composed"],
            fingerprint=digest(*named)[:12],
            document=document,
        )


class PrecisionCheck(models.Model):
    """The largest errors in a sample of a table's scores, against float64."""

    proposal = models.OneToOneField(ModelProposal, models.CASCADE, related_name="precision")
    nats = models.FloatField()
    share_points = models.FloatField()
    readings = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"within {self.nats} nats"


class Checkpoint(OffPage, ImmutableModel):
    """A finished piece of the first two stages: a stall map, or one position's candidates."""

    key = models.CharField(max_length=64, primary_key=True)
    stage = models.CharField(max_length=20)
    value = models.JSONField()

    def __str__(self) -> str:
        return self.key


class ScoreChunk(OffPage, ImmutableModel):
    """Scores of some readings of one passage under one model, by their substitutions."""

    key = models.CharField(max_length=64, db_index=True)
    scores = models.JSONField()

    def __str__(self) -> str:
        return self.key
