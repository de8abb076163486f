"""Results that take seconds to work out and are the same at every start, kept on the disk.

They lie beside the models, in the folder that the Hugging Face cache has for libraries' own files.
"""

import hashlib
import json
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar, cast

from huggingface_hub import constants

_Value = TypeVar("_Value")


def cached(name: str, key: object, make: Callable[[], _Value]) -> _Value:
    """What `make` returns, or returned under the same `key`. Both must be plain JSON.

    A false or empty result is not kept. A cache that cannot be used only costs time.
    """
    path = Path(constants.HF_ASSETS_CACHE) / "remixcms" / f"{name}.txt"
    with suppress(OSError):
        seal, _, body = path.read_bytes().partition(b"\n")
        if seal == _seal(key, body):
            return cast(_Value, json.loads(body))
    if value := make():
        body = json.dumps(value).encode()
        with suppress(OSError):
            _write(path, _seal(key, body) + b"\n" + body)
    return value


def source_digest(folder: Path) -> str:
    """For a key: it changes with any of the code in `folder`."""
    sources = b"".join(path.read_bytes() for path in sorted(folder.glob("*.py")))
    return hashlib.sha256(sources).hexdigest()


def _seal(key: object, body: bytes) -> bytes:
    """It covers the body too, so that a damaged file is passed over as a stale one is."""
    return hashlib.sha256(json.dumps([sys.version, key]).encode() + body).hexdigest().encode()


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as folder:
        whole = Path(folder) / path.name
        whole.write_bytes(content)
        whole.replace(path)
