"""The result type, the error and the size limits that all importers share."""

from dataclasses import dataclass, field

from poems.variorum.edition import Particulars
from scoring.errors import ScoringError

MAX_FILE_BYTES = 20_000_000
MAX_EXPANDED_BYTES = 100_000_000
"""The most that one file may unpack to, counting a zip's members and Word files' contents."""
MAX_ARCHIVE_MEMBERS = 1000
MAX_PARAGRAPHS = 100_000
MAX_POEMS_IN_A_FILE = 500
MAX_NAME_LENGTH = 255


class FormatError(ScoringError):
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
    """The siglum of the witness that the text follows wherever the file gives no lemma."""
    has_lemma: bool = False
