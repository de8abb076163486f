from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from poems.management.base import PlainCommand
from remixcms.backups.write import write_backup


class Command(PlainCommand):
    help = "Write the database, the media and the theme to one file. The site may be running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.zip")

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["file"]
        try:
            rows = write_backup(path)
        except OSError as error:
            raise CommandError(f"{path} cannot be written ({error.strerror}).") from error
        poems, remixes = rows["poems.PoemPage"], rows["poems.ReaderSelection"]
        size = path.stat().st_size / 1e6
        self.stdout.write(
            f"Wrote {path}, {size:,.1f} MB. Poems: {poems:,}. Saved remixes: {remixes:,}."
        )
