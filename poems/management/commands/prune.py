from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.db import IntegrityError

from poems.actions.prune_results import prune_results
from poems.management.base import SiteCommand


class Command(SiteCommand):
    help = "Delete tables and maps that no revision, saved remix or citation needs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="count them, delete nothing")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            pruned = prune_results(options["dry_run"])
        except IntegrityError as error:
            raise CommandError(
                f"Pruning stopped at a row that is in use ({error}). A reader may have saved a "
                "remix just now. Nothing in use was deleted; run prune again."
            ) from error
        counts = [f"{name}: {count:,}" for name, count in pruned.items() if count]
        did = "Would delete" if options["dry_run"] else "Deleted"
        self.stdout.write(f"{did} {'; '.join(counts) or 'nothing'}.")
