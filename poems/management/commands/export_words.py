from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from poems.management.addresses import page_at
from poems.management.base import SiteCommand
from poems.models import CollectionPage, PoemPage, PoetPage, SiteSettings
from poems.rendering.stall_maps.word_table import Tabled, word_table
from poems.serving.mapped_poems import maps_of, poems_of, with_public_maps
from scoring.method import method_of_map


class Command(SiteCommand):
    help = "Write the public stall maps of a poem, collection, poet or the site as one CSV table."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("address", nargs="?", metavar="ADDRESS", help="by default, the site")
        parser.add_argument("-o", "--output", type=Path, metavar="FILE")
        parser.add_argument("--method", type=Path, metavar="FILE", help="write the method there")

    def handle(self, *args: Any, **options: Any) -> None:
        address, site = options["address"], SiteSettings.load()
        poems = poems_of(page_at(address, PoemPage, CollectionPage, PoetPage) if address else None)
        ids = with_public_maps(poems, site)
        methods = [method_of_map(each.recipe) for _, each in maps_of(ids, site)]
        if not methods:
            raise CommandError("No public poem there has a public stall map yet.")
        tabled = (Tabled.of(*each) for each in maps_of(ids, site))
        self.deliver(word_table(tabled), options["output"])
        if options["method"]:
            self.deliver("\n\n".join(dict.fromkeys(methods)).encode() + b"\n", options["method"])
        if left_out := poems.count() - len(methods):
            self.tell(f"Left out, for want of a public stall map: {left_out} of the poems.")
