"""Which tables and folders a backup holds, and the tables' values as JSON."""

from base64 import b64decode, b64encode
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.utils.duration import duration_iso_string
from wagtail.blocks import StreamValue

from poems.models.stored import Passing

FORMAT = 1
MANIFEST, TABLES = "manifest.json", "tables/"

# The admin's index is made anew.
_LEFT_OUT = ("wagtailsearch", "modelsearch", "sessions")
_WRITTEN_AS_TEXT = (
    models.DateField,
    models.TimeField,
    models.UUIDField,
    models.DecimalField,
    models.DurationField,
)

Migration = tuple[str, str]


def folders() -> dict[str, Path]:
    """The folders that a backup holds, by their names in it."""
    return {"media/": settings.MEDIA_ROOT, "theme/": settings.REMIXCMS_THEME}


def models_at(migrations: list[Migration]) -> list[Any]:
    passing = {each._meta.label for each in apps.get_models() if issubclass(each, Passing)}
    then = MigrationLoader(connection).project_state(migrations).apps
    return [
        model
        for model in then.get_models(include_auto_created=True)
        if model._meta.managed
        and not model._meta.proxy
        and model._meta.app_label not in _LEFT_OUT
        and model._meta.label not in passing
    ]


def to_json(value: Any) -> Any:
    """For the values that JSON has no type for. Times keep their microseconds."""
    if isinstance(value, StreamValue):
        return list(value.raw_data)
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    if hasattr(value, "total_seconds"):
        return duration_iso_string(value)
    return str(value.isoformat() if hasattr(value, "isoformat") else value)


def from_json(field: Any, value: Any) -> Any:
    if value is not None and isinstance(field, models.BinaryField):
        value = b64decode(value)
    elif value is not None and isinstance(field, _WRITTEN_AS_TEXT):
        value = field.to_python(value)
    return field.get_db_prep_save(value, connection)
