"""The data folder: database, queue, media, theme and secret key."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

PACKAGE = Path(__file__).resolve().parent
CHECKOUT = PACKAGE.parent if (PACKAGE.parent / "templates" / "poems").is_dir() else None


def open_home() -> Path:
    """The data folder, made if it is new."""
    default = CHECKOUT / "data" if CHECKOUT else Path.home() / ".local" / "share" / "remixcms"
    home = Path(os.environ.get("REMIXCMS_HOME") or default).expanduser().resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"The data folder {home} cannot be made ({error.strerror}). "
            "Set REMIXCMS_HOME to a folder that you can write to."
        ) from error
    return home


def secret_key(home: Path) -> str:
    path = home / "secret_key"
    try:
        if not path.exists():
            # The link is atomic, so two processes that start at once get the same complete key.
            with tempfile.NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                os.link(draft.name, path)
        return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(
            f"The secret key {path} cannot be read or written ({error.strerror}). "
            "Check the folder's permissions, or set REMIXCMS_SECRET_KEY."
        ) from error
