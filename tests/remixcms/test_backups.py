"""A backup or a restore that is killed leaves nothing that the next command does not put right."""

import shutil
import signal

import pytest
from filelock import FileLock

from tests.processes import Installation

KILLED = """
import os, signal
from unittest.mock import patch
from django.core.management import call_command
with patch({at!r}, side_effect=lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL)):
    call_command({command!r}, {file!r})
"""
SEARCH = """
from django.core.management import call_command
from wagtail.models import Page
call_command("prune", dry_run=True)
print("Found", [page.title for page in Page.objects.autocomplete("Essays")])
"""


def kill(installation, command, file, at):
    script = KILLED.format(at=at, command=command, file=str(file))
    assert installation.run("shell", "-c", script).returncode == -signal.SIGKILL


def test_the_next_backup_clears_a_killed_one_and_not_one_under_way(installation, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    kill(installation, "backup", folder / "a.zip", "remixcms.backups.write._write_folder")
    (left,) = folder.iterdir()
    with FileLock(shutil.copytree(left, folder / ".backup-underway") / "lock"):
        assert installation.run("backup", folder / "b.zip").returncode == 0
    assert {each.name for each in folder.iterdir()} == {".backup-underway", "b.zip"}


@pytest.fixture
def backup(installation, tmp_path):
    assert installation.run("backup", tmp_path / "a.zip").returncode == 0
    return tmp_path / "a.zip"


@pytest.fixture
def target(migrated, tmp_path):
    (home := tmp_path / "target").mkdir()
    shutil.copy(migrated, home / "db.sqlite3")
    return Installation(home)


def test_the_next_start_finishes_a_restore_that_was_killed_while_indexing(backup, target):
    kill(target, "restore", backup, "poems.actions.complete_index.index_pages")
    assert "Found ['Essays']" in target.run("shell", "-c", SEARCH).stdout


def test_a_restore_that_was_killed_before_its_rows_were_in_must_be_run_again(backup, target):
    kill(target, "restore", backup, "remixcms.backups.restore.from_json")
    for command in (["prune"], ["backup", backup]):
        assert "did not finish. Run it again." in target.run(*command).stderr
    assert target.run("restore", backup).returncode == 0
    assert "Found ['Essays']" in target.run("shell", "-c", SEARCH).stdout
