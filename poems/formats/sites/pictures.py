"""Finding a post's pictures among the files that came with it. Nothing is fetched."""

from collections import defaultdict
from posixpath import basename
from urllib.parse import unquote

import regex

from poems.formats.archives import Folder

# WordPress shows a smaller copy of an upload, and some exports hold only the upload.
_SIZE = regex.compile(r"-(?:\d+x\d+|scaled)(?=\.\w+$)")


class Pictures:
    def __init__(self) -> None:
        self.files: Folder = {}
        self._by_name: dict[str, list[str]] = defaultdict(list)

    def add(self, files: Folder) -> None:
        self.files |= files
        for path in files:
            self._by_name[_SIZE.sub("", basename(path)).casefold()].append(path)

    def find(self, source: str) -> str | None:
        """Of the files with that name, the one whose folders agree best, at its full size."""
        wanted = unquote(regex.split("[?#]", source)[0]).casefold().split("/")

        def fit(path: str) -> tuple[int, bool]:
            pairs = zip(path.casefold().split("/")[-2::-1], wanted[-2::-1], strict=False)
            agreeing = next((n for n, (a, b) in enumerate([*pairs, ("", "/")]) if a != b), 0)
            return agreeing, not _SIZE.search(path)

        return max(self._by_name.get(_SIZE.sub("", wanted[-1]), []), key=fit, default=None)

    def read(self, source: str) -> tuple[str, bytes] | None:
        path = self.find(source)
        return (path, self.files[path]()) if path else None
