"""An empty SQLite database with every table, to be copied: migrating takes half a minute."""

import hashlib
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from tests.corpus import ROOT
from tests.processes import Installation

_MADE_FROM = ("constraints.txt", "remixcms/settings.py", "poems/**/migrations/*.py")


def migrated_in(folder):
    """Both test processes share it, and so do later runs, until what it was made from changes."""
    sources = sorted(path for pattern in _MADE_FROM for path in ROOT.glob(pattern))
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()
    path = folder / f"{digest[:16]}.sqlite3"
    with FileLock(folder / "lock"), TemporaryDirectory() as home:
        if not path.exists():
            result = Installation(Path(home)).run("migrate")
            assert result.returncode == 0, result.stderr
            with closing(sqlite3.connect(Path(home, "db.sqlite3"))) as database:
                database.execute("VACUUM INTO ?", [str(path)])
    return path
