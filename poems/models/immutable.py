from typing import Any

from django.db import models


class ImmutableModel(models.Model):
    """A row that other rows and readers' links rely on never to change."""

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError(f"A {self._meta.verbose_name} cannot be changed; make a new one.")
        super().save(*args, **kwargs)
