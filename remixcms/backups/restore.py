"""Restoring a backup into a database that holds no site."""

import json
import shutil
import zipfile
import zlib
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

from django.contrib.contenttypes.models import ContentType
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from poems.actions.complete_index import complete_index
from poems.actions.set_up_site import RESTORING
from poems.models import Job
from remixcms.backups.tables import FORMAT, MANIFEST, TABLES, folders, from_json, models_at

_IN_USE = ("auth_user", "poems_poempage", "loom_loom", "classroom_exercise")
_INDEXES = ("wagtailsearch_indexentry", "poems_searchentry", "poems_posting")
_ELSEWHERE = "Restore into a new REMIXCMS_HOME, or a new database."


def restore_backup(path: Path, say: Callable[[str], object]) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = _manifest(archive)
            _refuse_a_site_in_use()
            say("Preparing the database…")
            kinds = _migrate_to([tuple(each) for each in manifest["migrations"]])
            say("Restoring…")
            for prefix, folder in folders().items():
                _restore_folder(archive, prefix, folder)
            _restore_tables(archive, manifest, kinds)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError) as error:
        raise CommandError(f"{path} is not a whole backup of a RemixCMS site ({error}).") from error
    ContentType.objects.clear_cache()
    call_command("migrate", interactive=False, verbosity=0)
    Job.objects.filter(state=Job.State.RUNNING).update(state=Job.State.QUEUED)
    complete_index(say)


def _manifest(archive: zipfile.ZipFile) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads(archive.read(MANIFEST))
    if not isinstance(manifest, dict) or manifest["format"] != FORMAT:
        raise CommandError("The backup is in a format of a later release. Upgrade first.")
    if damaged := archive.testzip():
        raise ValueError(f"{damaged} is damaged")
    return manifest


def _refuse_a_site_in_use() -> None:
    with connection.cursor() as cursor:
        for table in set(_IN_USE) & set(connection.introspection.table_names()):
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                raise CommandError(
                    f"There is a site here already, and it is left alone. {_ELSEWHERE}"
                )


def _migrate_to(migrations: list[Any]) -> list[Any]:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    # A library may have squashed some migrations since the backup was made.
    folded = {old for each in loader.replacements.values() for old in each.replaces}
    if unknown := set(migrations) - loader.graph.nodes.keys() - folded:
        raise CommandError(
            f"The backup is from a later release ({'.'.join(min(unknown))}). Upgrade first."
        )
    known = [each for each in migrations if each in loader.graph.nodes]
    known += [
        name for name, each in loader.replacements.items() if set(each.replaces) <= set(migrations)
    ]
    if (loader.applied_migrations.keys() & loader.graph.nodes.keys()) - set(known):
        raise CommandError(
            f"This database is set up for a later release than the backup. {_ELSEWHERE}"
        )
    needed = dict.fromkeys(step for each in known for step in loader.graph.forwards_plan(each))
    plan = [
        (loader.graph.nodes[each], False)
        for each in needed
        if each not in loader.applied_migrations
    ]
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE TABLE IF NOT EXISTS {RESTORING} (id integer)")
    executor.migrate(known, plan=plan)
    return models_at(known)


def _restore_folder(archive: zipfile.ZipFile, prefix: str, folder: Path) -> None:
    for name in archive.namelist():
        if name.startswith(prefix) and not name.endswith("/"):
            file = (folder / name.removeprefix(prefix)).resolve()
            if not file.is_relative_to(folder.resolve()):
                raise ValueError(f"{name} lies outside the {folder.name} folder")
            file.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(name) as source, file.open("wb") as target:
                shutil.copyfileobj(source, target)


@transaction.atomic
def _restore_tables(archive: zipfile.ZipFile, manifest: dict[str, Any], kinds: list[Any]) -> None:
    """Both databases check foreign keys at the commit, so the order of tables does not matter."""
    quoted = connection.ops.quote_name
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE {RESTORING}")
        for index in set(_INDEXES) & set(connection.introspection.table_names()):
            cursor.execute(f"DELETE FROM {index}")
        for model in kinds:
            cursor.execute(f"DELETE FROM {quoted(model._meta.db_table)}")
        for model in kinds:
            table = manifest["tables"][model._meta.label]
            named = {field.attname: field for field in model._meta.local_concrete_fields}
            fields = [named[column] for column in table["columns"]]
            columns = ", ".join(quoted(each.column) for each in fields)
            blanks = ", ".join(["%s"] * len(fields))
            insert = f"INSERT INTO {quoted(model._meta.db_table)} ({columns}) VALUES ({blanks})"
            with archive.open(f"{TABLES}{model._meta.label}.jsonl") as file:
                while rows := list(islice(file, 100)):
                    cursor.executemany(
                        insert, [list(map(from_json, fields, json.loads(row))) for row in rows]
                    )
        for statement in connection.ops.sequence_reset_sql(no_style(), kinds):
            cursor.execute(statement)
