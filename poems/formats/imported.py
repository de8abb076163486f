"""What every importer returns, how it refuses, and its limits."""

from dataclasses import dataclass, field

from poems.variorum.edition import Particulars

MAX_FILE_BYTES = 20_000_000
MAX_EXPANDED_BYTES = 100_000_000
"""All that one file may unpack to: a zip's members, and the text inside Word files."""
MAX_ARCHIVE_MEMBERS = 1000
MAX_PARAGRAPHS = 100_000
MAX_POEMS_IN_A_FILE = 500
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
    about: Particulars = field(default_factory=Particulars)
    base_witness: str = ""
    """Whose readings stand in the text, where the file does not always say which to publish."""
    has_lemma: bool = False
