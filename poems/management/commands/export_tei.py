from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from poems.formats.exports import EXPORTS, TEI
from poems.formats.tei.writer import write_corpus
from poems.management.addresses import last_part, page_at
from poems.management.base import SiteCommand
from poems.models import CollectionPage, PoemPage, ReaderSelection, SiteSettings
from poems.models.public import only_public
from poems.rendering.exports import layers_named
from poems.serving.editions import draft_edition, page_edition, selection_edition
from poems.serving.poem import ServedPoem
from poems.variorum.edition import LAYERS, Edition


class Command(SiteCommand):
    help = "Write a poem, a saved remix, a collection or the whole site as TEI."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "what", nargs="?", metavar="ADDRESS", help="an address or slug; by default every poem"
        )
        parser.add_argument("-o", "--output", type=Path, metavar="FILE")
        parser.add_argument(
            "--drafts", action="store_true", help="the latest drafts, even unpublished or private"
        )
        parser.add_argument(
            "--without", action="append", default=[], metavar="LAYER", help=", ".join(LAYERS)
        )
        parser.add_argument("--format", choices=list(EXPORTS), default=TEI, help="for one poem")

    def handle(self, *args: Any, **options: Any) -> None:
        left_out = layers_named(options["without"])
        title, editions = _find(options["what"], options["drafts"])
        editions = [each.narrowed(left_out) for each in editions]
        if title is None:
            content = EXPORTS[options["format"]].write(editions[0])
        elif options["format"] == TEI:
            content = write_corpus(title, SiteSettings.load().name, editions)
        else:
            raise CommandError("Several poems can be written only as TEI.")
        self.deliver(content, options["output"])


def _find(address: str | None, drafts: bool) -> tuple[str | None, list[Edition]]:
    """Return the corpus's title, or None for a single poem, and the editions to export."""
    if address and (selection := ReaderSelection.objects.filter(token=last_part(address)).first()):
        edition = selection_edition(selection)
        if edition is None:
            raise CommandError("The poem no longer shows the table that this remix was made from.")
        return None, [edition]
    page = page_at(address, PoemPage, CollectionPage) if address else None
    if page is None:
        title, poems = SiteSettings.load().name, list(PoemPage.objects.filter(alias_of=None))
    elif isinstance(page, PoemPage):
        title, poems = None, [page]
    else:
        collection = page.get_latest_revision_as_object() if drafts else page
        title = collection.title
        listed = dict.fromkeys(entry.piece.specific for entry in collection.entries.all())
        poems = [each for each in listed if isinstance(each, PoemPage)]
    if drafts:
        editions = [draft_edition(each.get_latest_revision_as_object()) for each in poems]
    else:
        shown = only_public(PoemPage.objects) if title else PoemPage.objects.live()
        ids = set(shown.values_list("pk", flat=True))
        editions = [page_edition(ServedPoem(each)) for each in poems if each.pk in ids]
    if not editions:
        hint = " Add --drafts for what is not published." if poems else ""
        raise CommandError(f"There is no published poem to export.{hint}")
    return title, editions
