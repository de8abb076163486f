"""A tree on its way in, and what the readers of both formats do alike."""

import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from poems.formats.imported import FormatError
from poems.loom.fields import UNSTORABLE
from poems.loom.tree import MAX_NAME, Tree

MAX_FILE_BYTES = 50_000_000


@dataclass
class Incoming:
    tree: Tree = field(default_factory=Tree)
    selected: int = 0
    title: str = ""
    brief: str = ""
    tools: dict[str, str] = field(default_factory=dict)
    mended: Counter[str] = field(default_factory=Counter)
    """What was not quite as it should be, and how often."""

    @property
    def remarks(self) -> list[str]:
        return [f"{what}: {count:,}." for what, count in self.mended.items()]

    def text(self, value: Any, where: str, is_measured: bool = False) -> str:
        """In NFC, unless it `is_measured` by runs that count its characters as they are."""
        if value is None:
            return ""
        if not isinstance(value, str):
            raise FormatError(f"The text of {where} is not a string.")
        text, count = UNSTORABLE.subn("\ufffd", value.replace("\r\n", "\n").replace("\r", "\n"))
        if count:
            self.mended["Control characters replaced by \ufffd"] += count
        return text if is_measured else unicodedata.normalize("NFC", text)

    def name(self, value: Any) -> str:
        """A title or a tag; nothing, if `value` is not text."""
        is_text = isinstance(value, str)
        return " ".join(self.text(value, "a name").split())[:MAX_NAME] if is_text else ""


def id_of(value: Any) -> str:
    return str(value) if type(value) in (str, int) else ""
