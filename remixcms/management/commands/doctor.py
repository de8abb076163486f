import json
from typing import Any

from django.core.management.base import CommandError, CommandParser

from poems.management.base import PlainCommand
from remixcms.checkup import MODEL_CHECKS, SITE_CHECKS


class Command(PlainCommand):
    help = "Check the data folder, database, broker, workers, device and models."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--no-models", action="store_true", help="for a machine with no worker")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        results = []
        for name, check in (SITE_CHECKS | ({} if options["no_models"] else MODEL_CHECKS)).items():
            try:
                is_well, said = True, check()
            except Exception as error:  # Whatever goes wrong is the finding.
                is_well, said = False, " ".join(str(error).split()) or type(error).__name__
            results.append({"check": name, "ok": is_well, "detail": said})
            if not options["json"]:
                self.stdout.write(f"{'ok' if is_well else 'FAILED':<7}{name:<13}{said}")
                self.stdout.flush()
        if options["json"]:
            self.stdout.write(json.dumps(results))
        if failed := [str(each["check"]) for each in results if not each["ok"]]:
            raise CommandError(f"Failed: {', '.join(failed)}.")
