from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.db import DataError, IntegrityError

from poems.actions.set_up_site import setting_up
from poems.management.base import PlainCommand
from poems.models import PoemPage
from remixcms.backups.restore import restore_backup


class Command(PlainCommand):
    help = "Restore a backup into a new data folder or database. It never overwrites a site."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.zip")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            with setting_up():
                restore_backup(options["file"], self.tell)
        except (DataError, IntegrityError) as error:
            raise CommandError(
                f"The database refused the backup's rows, and took none: {error}"
            ) from error
        except OSError as error:
            raise CommandError(f"{error.filename or options['file']}: {error.strerror}.") from error
        self.stdout.write(f"Restored. Poems: {PoemPage.objects.count():,}.")
