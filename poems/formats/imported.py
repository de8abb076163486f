"""What every importer returns, and how it refuses."""

from dataclasses import dataclass

MAX_FILE_BYTES = 20_000_000
MAX_NAME_LENGTH = 255


class FormatError(Exception):
    """A file cannot be read. The message names the cause, and the caller adds the file."""


@dataclass(frozen=True)
class ImportedPoem:
    title: str
    poet: str
    text: str
    """Normalised, with its marks."""
    title_origin: str = "poet"
