import json
from pathlib import Path
from typing import Any

from django.contrib.auth import get_user_model
from django.core.management.base import CommandError, CommandParser

from poems.formats.imported import FormatError
from poems.loom.actions.start_loom import start_from_file
from poems.loom.formats.files import read_tree
from poems.loom.formats.incoming import MAX_FILE_BYTES
from poems.management.base import SiteCommand


class Command(SiteCommand):
    help = "Make a loom of a tree saved by the original Loom, by Loomsidian or by export_loom."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--owner", metavar="USERNAME", help="else it is the superusers'")
        parser.add_argument("--json", action="store_true", help="print {id, nodes}")

    def handle(self, *args: Any, **options: Any) -> None:
        path, name = options["file"], options["owner"]
        owner = get_user_model().objects.filter(username=name).first() if name else None
        if name and not owner:
            raise CommandError(f"There is no user called “{name}”.")
        try:
            with path.open("rb") as file:
                incoming = read_tree(file.read(MAX_FILE_BYTES + 1))
        except OSError as error:
            raise CommandError(f"{path}: {error.strerror}.") from error
        except FormatError as error:
            raise CommandError(f"{path}: {error}") from error
        for remark in incoming.remarks:
            self.tell(remark)
        loom, nodes = start_from_file(owner, path.stem, incoming), len(incoming.tree.nodes)
        self.stdout.write(
            json.dumps({"id": loom.pk, "nodes": nodes})
            if options["json"]
            else f"Loom {loom.pk}, “{loom.title}”, has {nodes:,} nodes: {loom.get_absolute_url()}"
        )
