"""Writing a backup from a snapshot of the database, while the site keeps running."""

import json
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from filelock import FileLock

from poems.actions.set_up_site import refuse_half_restored_site
from remixcms.backups.tables import FORMAT, MANIFEST, TABLES, folders, models_at, to_json


def write_backup(path: Path) -> dict[str, int]:
    """Return each table's row count. The file appears only when complete, with mode 0600."""
    if path.exists() and not _is_backup(path):
        raise CommandError(f"{path} is not a backup, and is left alone. Name a new file to write.")
    refuse_half_restored_site()
    loader = MigrationLoader(connection)
    applied = sorted(loader.graph.nodes.keys() & loader.applied_migrations.keys())
    if not applied:
        raise CommandError(
            "There is no site here to back up. Check REMIXCMS_HOME and DATABASE_URL."
        )
    if newer := {
        app for app, _ in loader.applied_migrations.keys() - loader.disk_migrations.keys()
    } & {"poems", "loom", "classroom"}:
        raise CommandError(
            f"A later release has changed the tables of {min(newer)}. Back up with that one."
        )
    with (
        _draft_of(path) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        kinds = models_at(applied)
        with _one_moment():
            tables = {model._meta.label: _write_table(archive, model) for model in kinds}
        for prefix, kept in folders().items():
            _write_folder(archive, prefix, kept)
        made = timezone.now()
        manifest = {"format": FORMAT, "made": made, "migrations": applied, "tables": tables}
        archive.writestr(MANIFEST, json.dumps(manifest, default=to_json))
    return {label: table["rows"] for label, table in tables.items()}


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    """A draft is locked while it is written, so one that is not is what a killed backup left."""
    for left in list(path.parent.glob(".backup-????????/backup.zip")):
        with suppress(OSError), FileLock(left.with_name("lock"), timeout=0):
            shutil.rmtree(left.parent)
    with (
        tempfile.TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder,
        FileLock(Path(folder, "lock")),
    ):
        (draft := Path(folder, "backup.zip")).touch(0o600)
        yield draft
        draft.replace(path)


def _is_backup(path: Path) -> bool:
    if path.is_file() and path.stat().st_size == 0:
        return True
    return zipfile.is_zipfile(path) and zipfile.Path(path, MANIFEST).exists()


def _write_folder(archive: zipfile.ZipFile, prefix: str, folder: Path) -> None:
    for file in sorted(folder.rglob("*")):
        with suppress(FileNotFoundError):  # It was deleted meanwhile.
            if file.is_file():
                archive.write(file, prefix + file.relative_to(folder).as_posix())


def _write_table(archive: zipfile.ZipFile, model: Any) -> dict[str, Any]:
    columns = [field.attname for field in model._meta.local_concrete_fields]
    count = 0
    with archive.open(f"{TABLES}{model._meta.label}.jsonl", "w", force_zip64=True) as file:
        for row in model._base_manager.order_by("pk").values_list(*columns).iterator(100):
            file.write(json.dumps(row, default=to_json).encode() + b"\n")
            count += 1
    return {"columns": columns, "rows": count}


@contextmanager
def _one_moment() -> Iterator[None]:
    """A read transaction that sees one snapshot and does not block writers."""
    connection.ensure_connection()
    database: Any = connection
    mode = getattr(database, "transaction_mode", None)
    database.transaction_mode = "DEFERRED"  # The site's SQLite mode would take the write lock.
    try:
        with transaction.atomic():
            if connection.vendor == "postgresql":
                with connection.cursor() as cursor:
                    cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    finally:
        database.transaction_mode = mode
