"""Reading zip files, Word's among them, within a limit on what they unpack to."""

import zlib
from io import BytesIO
from zipfile import BadZipFile, ZipFile, ZipInfo

from poems.formats.imported import (
    MAX_ARCHIVE_MEMBERS,
    MAX_EXPANDED_BYTES,
    MAX_FILE_BYTES,
    FormatError,
)

_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError)


class TooLargeError(FormatError):
    """The whole file is refused, not just the member that was being read."""


class Unpacker:
    """Counts the bytes unpacked from one uploaded file, including any archives inside it."""

    def __init__(self) -> None:
        self._left = MAX_EXPANDED_BYTES

    def open(self, data: bytes) -> ZipFile:
        try:
            archive = ZipFile(BytesIO(data))
        except _DAMAGE as error:
            raise FormatError("It is damaged or incomplete. Save or send it again.") from error
        if len(archive.infolist()) > MAX_ARCHIVE_MEMBERS:
            raise FormatError(f"It holds more than {MAX_ARCHIVE_MEMBERS:,} files.")
        return archive

    def read(self, archive: ZipFile, member: ZipInfo) -> bytes:
        # `zipfile` never yields more than the size that a member declares.
        if member.file_size > MAX_FILE_BYTES:
            raise FormatError(f"It unpacks to more than the limit of {MAX_FILE_BYTES // 10**6} MB.")
        self._left -= member.file_size
        if self._left < 0:
            raise TooLargeError(f"It unpacks to more than {MAX_EXPANDED_BYTES // 10**6} MB in all.")
        if member.flag_bits & 1:
            raise FormatError("It is protected by a password. Pack it again without one.")
        try:
            with archive.open(member) as file:
                return file.read(member.file_size + 1)
        except _DAMAGE as error:
            raise FormatError("It is damaged or incomplete. Save or send it again.") from error
