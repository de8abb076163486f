"""Which tables and folders a backup holds, and the tables' values as JSON."""

from base64 import b64decode, b64encode
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.utils.duration import duration_iso_string
from wagtail.blocks import StreamValue

FORMAT = 1
MANIFEST, TABLES = "manifest.json", "tables/"

# The search indexes are made anew. The rest is not worth keeping.
_LEFT_OUT = (
    "wagtailsearch.",
    "modelsearch.",
    "poems.SearchEntry",
    "poems.Posting",
    "sessions.",
    "poems.Worker",
    "poems.RateCount",
    "poems.Generation",
    # What students wrote is deleted at a stated time, and a backup would outlast that.
    "classroom.Student",
    "classroom.Review",
)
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
    apps = MigrationLoader(connection).project_state(migrations).apps
    return [
        model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed
        and not model._meta.proxy
        and not model._meta.label.startswith(_LEFT_OUT)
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
