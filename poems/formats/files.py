"""From a file's name and bytes to its poems."""

from pathlib import Path, PurePath

from poems.formats.decoding import decode
from poems.formats.imported import MAX_FILE_BYTES, FormatError, ImportedPoem
from poems.formats.text import poem, read_text


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise FormatError(f"It cannot be opened ({error.strerror}).") from error
    if len(data) > MAX_FILE_BYTES:
        raise FormatError(f"It is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
    return data


def read_poems(name: str, data: bytes, body_only: bool = False) -> list[ImportedPoem]:
    text = decode(data)
    return [poem(PurePath(name).stem, "", text, "editor") if body_only else read_text(text)]
