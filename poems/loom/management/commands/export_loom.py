from typing import Any

from django.core.management.base import CommandError, CommandParser

from poems.loom.actions.export_loom import export_loom
from poems.loom.models import Loom
from poems.management.base import SiteCommand


class Command(SiteCommand):
    help = "Print a loom in the original Loom's JSON."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("id", type=int, metavar="ID", help="the number in the loom's address")

    def handle(self, *args: Any, **options: Any) -> None:
        loom = Loom.objects.filter(pk=options["id"]).first()
        if loom is None:
            raise CommandError(f"There is no loom {options['id']}.")
        self.stdout.write(export_loom(loom))
