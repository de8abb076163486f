from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from poems.management.addresses import page_at
from poems.management.base import SiteCommand
from poems.models import CollectionPage, PoemPage, PoetPage
from poems.rendering.books.files import BOOK_FILES
from poems.serving.books import book_of


class Command(SiteCommand):
    help = "Write a collection, a poet's work or a poem as an EPUB, or as a chapbook to print."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("what", metavar="ADDRESS", help="an address or slug")
        parser.add_argument(
            "-o",
            "--output",
            type=Path,
            metavar="FILE",
            required=True,
            help="an .epub or .html file",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        path = Path(options["output"])
        kind = BOOK_FILES.get(path.suffix.lower()[1:])
        if kind is None:
            raise CommandError(f"{path} must end in .epub, or in .html for a chapbook to print.")
        book = book_of(page_at(options["what"], CollectionPage, PoetPage, PoemPage))
        self.deliver(kind.write(book, False), path)
        for remark in book.remarks:
            self.tell(remark)
