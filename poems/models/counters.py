"""Small rows that every web process shares."""

from django.db import models

from poems.models.stored import Passing


class RateCount(Passing, models.Model):
    """How often one client has done one thing lately. The key is a keyed hash, and soon deleted."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.IntegerField(default=0)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key


class Generation(Passing, models.Model):
    """One row, whose token changes whenever anything that a poem's page shows may have changed."""

    token = models.CharField(max_length=32)

    def __str__(self) -> str:
        return self.token
