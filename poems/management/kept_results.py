"""Results on disk by recipe and text, so that a run over many files goes on where it stopped."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from poems.rendering.whole_files import write_whole
from scoring.recipe import digest

_KEPT_SECONDS = 7 * 24 * 3600


class KeptResults:
    """One that has not been used for a week is deleted."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        for path in folder.iterdir():
            with suppress(FileNotFoundError):  # Another run may be at work here.
                if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    path.unlink()

    def get(self, key: object, make: Callable[[], Any]) -> Any:
        """The result as JSON gives it back, whether it was kept or is made now."""
        path = self._folder / f"{digest(key)}.json"
        if not path.exists():
            write_whole(path, json.dumps(make()).encode())
        path.touch()
        return json.loads(path.read_bytes())
