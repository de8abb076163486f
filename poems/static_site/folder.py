"""Bringing a folder up to date with a static site's files.

What has changed is first written in the data folder. Only when all of it is there does anything
in the folder change, by renaming: new files first, so that no link is broken at any moment.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

from poems.static_site.addresses import ExportError
from poems.static_site.crawl import File

LEDGER = ".remixcms-export"
"""The files that exports have written. A host may serve it, so it has their names' digests."""
_ARRIVING = ".remixcms-arriving"


def ledger_of(names: Iterable[str]) -> File:
    return File(LEDGER, _written(set(map(_digest, names))))


@dataclass
class Update:
    folder: Path
    staging: Path
    names: set[str] = field(default_factory=set)
    changed: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)

    def prepare(self, files: Iterable[File]) -> None:
        ours, foreign = self._ledger(), []
        for name, content in files:
            self.names.add(name)
            path = self.folder / name
            if obstacle := self._obstacle_to(path):
                foreign.append(str(obstacle.relative_to(self.folder)))
            elif not (path.exists() and path.read_bytes() == content):
                if path.exists() and _digest(name) not in ours:
                    foreign.append(name)
                (self.staging / _digest(name)).write_bytes(content)
                self.changed.append(name)
        if foreign:
            named = list(dict.fromkeys(foreign))
            raise ExportError(
                f"{self.folder} has files in the way that no export wrote ({len(named)}), such as "
                f"{', '.join(named[:5])}. Move them, or choose another folder. Nothing was changed."
            )
        self.removed = [name for name in self._present() if self._is_withdrawn(name, ours)]

    def commit(self) -> None:
        arriving = self.folder / _ARRIVING
        self.folder.mkdir(parents=True, exist_ok=True)
        shutil.rmtree(arriving, ignore_errors=True)
        if not (self.changed or self.removed) and self._ledger() == set(map(_digest, self.names)):
            return
        try:
            shutil.move(self.staging, arriving)  # This copies, if they are on different disks.
            # If this process is killed, the next still knows every file for an export's.
            self._record(self._ledger() | set(map(_digest, self.names)))
            for name in sorted(self.changed, key=lambda name: (self.folder / name).exists()):
                (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
                (arriving / _digest(name)).replace(self.folder / name)
            for name in self.removed:
                self._remove(Path(name))
            self._record(set(map(_digest, self.names)))
        finally:
            shutil.rmtree(arriving, ignore_errors=True)

    def _obstacle_to(self, path: Path) -> Path | None:
        """A link could lead out of the folder."""
        if path.is_symlink() or path.is_dir():
            return path
        inner = (each for each in path.parents if self.folder in each.parents)
        return next((each for each in inner if each.is_symlink() or each.is_file()), None)

    def _present(self) -> Iterator[str]:
        for holder, folders, names in os.walk(self.folder):
            folders[:] = [each for each in folders if not each.startswith(".")]
            yield from (Path(holder, name).relative_to(self.folder).as_posix() for name in names)

    def _is_withdrawn(self, name: str, ours: set[str]) -> bool:
        return name not in self.names and _digest(name) in ours

    def _remove(self, name: Path) -> None:
        (self.folder / name).unlink()
        with suppress(OSError):  # A folder goes only if it is empty.
            for parent in name.parents[:-1]:
                (self.folder / parent).rmdir()

    def _ledger(self) -> set[str]:
        path = self.folder / LEDGER
        return set(path.read_text("ascii", "replace").split()) if path.exists() else set()

    def _record(self, digests: set[str]) -> None:
        draft = self.folder / _ARRIVING / LEDGER
        draft.write_bytes(_written(digests))
        draft.replace(self.folder / LEDGER)


@contextmanager
def updating(folder: Path) -> Iterator[Update]:
    folder, home = folder.resolve(), settings.REMIXCMS_HOME
    if home.is_relative_to(folder) or folder.is_relative_to(settings.REMIXCMS_THEME):
        raise ExportError(
            f"{folder} holds the site’s own data. Choose a folder for the export alone."
        )
    nearest = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise ExportError(f"{nearest} is not a folder that you can write to.")
    staging = home / "exports" / _digest(str(folder))
    try:
        staging.parent.mkdir(exist_ok=True)
        with FileLock(f"{staging}.lock", blocking=False):
            shutil.rmtree(staging, ignore_errors=True)
            staging.mkdir()
            try:
                yield Update(folder, staging)
            finally:
                shutil.rmtree(staging, ignore_errors=True)
    except Timeout:
        raise ExportError(f"Another export is writing to {folder}.") from None
    except OSError as error:
        raise ExportError(
            f"{error.filename or folder} cannot be used ({error.strerror})."
        ) from error


def _digest(name: str) -> str:
    return sha256(os.fsencode(name)).hexdigest()[:24]


def _written(digests: set[str]) -> bytes:
    return "".join(f"{each}\n" for each in sorted(digests)).encode()
