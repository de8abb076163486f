from typing import Any

from django.core.management.base import CommandParser

from poems.actions.prune_results import prune_results
from poems.management.base import SiteCommand


class Command(SiteCommand):
    help = "Delete tables and maps that no revision, saved remix or citation needs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="count them, delete nothing")

    def handle(self, *args: Any, **options: Any) -> None:
        counts = [
            f"{name}: {count:,}"
            for name, count in prune_results(options["dry_run"]).items()
            if count
        ]
        did = "Would delete" if options["dry_run"] else "Deleted"
        self.stdout.write(f"{did} {'; '.join(counts) or 'nothing'}.")
