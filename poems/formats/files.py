"""From a file's name and bytes to its poems. One bad poem or member never stops the rest."""

from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

import regex

from poems.formats.archives import TooLargeError, Unpacker
from poems.formats.base_witness import possible_bases, with_base
from poems.formats.decoding import decode
from poems.formats.docx import read_docx
from poems.formats.html import read_html
from poems.formats.imported import MAX_FILE_BYTES, MAX_POEMS_IN_A_FILE, FormatError, ImportedPoem
from poems.formats.manuscript import split_manuscript
from poems.formats.markdown import read_markdown
from poems.formats.paragraphs import Paragraph
from poems.formats.tei.reader import read_tei
from poems.formats.text import poem, read_text
from scoring.text import normalise

TEXT, MARKDOWN, HTML = (".txt", ".text", ""), (".md", ".markdown"), (".html", ".htm", ".xhtml")
TEI = (".xml", ".tei")
SUFFIXES = (*TEXT, *MARKDOWN, *HTML, *TEI, ".docx", ".zip")

# Files that operating systems and Word add to a folder. They are skipped in a zip.
_LITTER = regex.compile(
    r"(?:^|/)(?:__MACOSX/|\.[^./]|~\$|Thumbs\.db$|desktop\.ini$)|\.fld/|_files/|/$"
)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise FormatError(f"It cannot be opened ({error.strerror}).") from error
    check_size(len(data))
    return data


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise FormatError(f"It is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")


@dataclass
class Intake:
    """Collects the poems of several files, with a message for each failure or omission."""

    body_only: bool = False
    """Take a text file whole, titled by its name."""
    split: bool = True
    """Look for several poems in a file."""
    base_witness: str = ""
    """The witness to publish, from a TEI file that does not say."""
    poems: list[tuple[str, ImportedPoem]] = field(default_factory=list)
    """Each with the name of its file."""
    problems: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def add_path(self, path: Path) -> None:
        try:
            self.add(str(path), read_bytes(path))
        except FormatError as error:
            self.problems.append(f"{path}: {error}")

    def add(self, name: str, data: bytes) -> None:
        before = len(self.poems)
        try:
            check_size(len(data))
            if _suffix(name) == ".zip":
                self._add_archive(name, data, Unpacker())
            else:
                self._add_document(name, data, Unpacker())
        except FormatError as error:
            del self.poems[before:]
            self.problems.append(f"{name}: {error}")

    def _add_archive(self, name: str, data: bytes, unpacker: Unpacker) -> None:
        archive = unpacker.open(data)
        members = [each for each in archive.infolist() if not _LITTER.search(each.filename)]
        if not members:
            raise FormatError("There is no file in it.")
        for member in sorted(members, key=lambda each: _in_counting_order(each.filename)):
            inner = f"{name}/{member.filename}"
            try:
                if _suffix(inner) == ".zip":
                    raise FormatError("A zip inside a zip is not opened. Import it by itself.")
                self._add_document(inner, unpacker.read(archive, member), unpacker)
            except TooLargeError:
                raise
            except FormatError as error:
                self.problems.append(f"{inner}: {error}")

    def _add_document(self, name: str, data: bytes, unpacker: Unpacker) -> None:
        suffix = _suffix(name)
        if suffix not in SUFFIXES:
            raise FormatError(
                f"{suffix} files are not read. Save it as .docx, .txt, .md, .html or TEI .xml."
            )
        if suffix == ".docx":
            if data.startswith(b"\xd0\xcf\x11\xe0"):
                raise FormatError(
                    "It is an old Word file, or has a password. Save it as a plain .docx."
                )
            paragraphs, left_out = read_docx(data, unpacker)
            self.remarks += [f"{name}: Its {what} are not imported." for what in left_out]
            self._add_manuscript(name, paragraphs)
        elif suffix in TEI:
            self._add_tei(name, data)
        elif suffix in HTML:
            self._add_manuscript(name, read_html(decode(data)))
        elif self.body_only:
            self.poems.append((name, poem(PurePosixPath(name).stem, "", decode(data), "editor")))
        elif suffix in MARKDOWN:
            self._add_manuscript(name, read_markdown(normalise(decode(data))))
        elif "\f" in (text := decode(data)) and self.split:
            pages = text.split("\f", MAX_POEMS_IN_A_FILE)
            self._add_manuscript(
                name, [Paragraph(normalise(page).split("\n"), new_page=True) for page in pages]
            )
        else:
            self.poems.append((name, read_text(text)))

    def _add_tei(self, name: str, data: bytes) -> None:
        found = read_tei(data, self.split, self.base_witness)
        self.poems += [(name, self._based(name, each)) for each in found.poems]
        self.remarks += [f"{name}: {remark}" for remark in found.remarks]
        self.problems += [f"{name}, {problem}" for problem in found.problems]

    def _based(self, name: str, found: ImportedPoem) -> ImportedPoem:
        bases = [each.siglum for each in possible_bases(found)]
        if found.has_lemma and self.base_witness == found.base_witness:
            return found
        if self.base_witness and bases:
            return with_base(found, self.base_witness)
        if self.base_witness:
            self.remarks.append(f"{name}: It has a text of its own, so it needs no base witness.")
        elif bases and found.has_lemma:
            self.remarks.append(
                f"{name}: Where an app has no lemma, the text follows {found.base_witness}, the "
                "first witness declared."
            )
        elif bases:
            self.remarks.append(
                f"{name}: It has no lemma, so the base witness is {bases[0]}, the first declared "
                "that has the whole poem. "
                f"You may choose another: {', '.join(bases[1:])}."
            )
            return with_base(found, bases[0])
        return found

    def _add_manuscript(self, name: str, paragraphs: list[Paragraph]) -> None:
        parts = split_manuscript(paragraphs, self.split)
        if len(parts) > MAX_POEMS_IN_A_FILE:
            raise FormatError(f"It has more than {MAX_POEMS_IN_A_FILE} poems. Import it in parts.")
        if not any(part.has_verse for part in parts):
            raise FormatError("There is no poem in it.")
        poet = ""
        for number, part in enumerate(parts, 1):
            if not part.has_verse:
                # This is a title page. Its byline is the default poet for the poems after it.
                poet = part.poet or poet
                if part.title:
                    self.remarks.append(f"{name}: The heading “{part.title}” has no poem under it.")
                continue
            try:
                self.poems.append((name, part.read(poet)))
            except FormatError as error:
                self.problems.append(f"{name}, {part.title or f'poem {number}'}: {error}")


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _in_counting_order(name: str) -> str:
    return regex.sub(r"[0-9]+", lambda number: number[0].zfill(12), name.lower())
