import json
from typing import Any

from django.core.management.base import CommandError, CommandParser

from poems.actions.check_precision import check_precision
from poems.management.addresses import page_at
from poems.management.base import SiteCommand
from poems.models import PoemPage


class Command(SiteCommand):
    help = "Score a sample of each table again in float64, and store the largest error with it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "poems", nargs="*", metavar="POEM", help="an address or slug; by default every poem"
        )
        parser.add_argument(
            "--sample", type=int, default=4, metavar="N", help="readings whose menus are rescored"
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        if not 1 <= options["sample"] <= 1000:
            raise CommandError("--sample must be from 1 to 1000.")
        results = []
        for page in [_scored(name) for name in options["poems"]] or PoemPage.objects.all():
            if proposal := page.current_proposal:
                self.tell(f"Rescoring “{page.title}” in float64…")
                found = check_precision(proposal, options["sample"])
                results.append({"title": page.title, "url": page.url, **found})
                if not options["json"]:
                    self.stdout.write(
                        f"{page.title}: at most {found['nats']:.4f} nats and "
                        f"{found['share_points']:.3f} share points off, "
                        f"in {found['readings']} readings"
                    )
        if options["json"]:
            self.stdout.write(json.dumps(results))
        elif not results:
            self.tell("No poem has a table yet.")


def _scored(name: str) -> PoemPage:
    page: PoemPage = page_at(name, PoemPage)
    if page.current_proposal is None:
        raise CommandError(f"“{page.title}” has no table yet.")
    return page
