import os
import pickle
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from django.core.management.base import CommandError, CommandParser

from poems.formats.files import read_bytes
from poems.formats.imported import FormatError
from poems.formats.spreadsheet import write_csv
from poems.formats.whole_text import read_whole
from poems.management.base import PlainCommand
from poems.management.terminal import ProgressDisplay
from poems.rendering.stall_maps.files import html_file, json_file, terminal_lines
from poems.rendering.stall_maps.layout import CSV_HEADING, csv_rows, lay_out
from poems.worker.loading import load_models
from scoring.engine.core.work import finish
from scoring.stall_map.figures import DRAFT, STEPS, Piece, Section, Tally, summary_of, total


class Command(PlainCommand):
    help = "Map where a text surprises the draft and the target model. No site is needed."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", type=Path, help="text, Word, Markdown or HTML; a poem or a novel"
        )
        parser.add_argument(
            "--measure", choices=list(STEPS), default=DRAFT, help="what to colour by"
        )
        parser.add_argument("--html", type=Path, metavar="FILE", help="write the map as a page")
        parser.add_argument("--csv", type=Path, metavar="FILE", help="write it as CSV")
        parser.add_argument("--json", action="store_true", help="print it as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["file"]
        try:
            text = read_whole(path.name, read_bytes(path))
        except FormatError as error:
            raise CommandError(f"{path}: {error}") from error
        with ExitStack() as stack:
            # Opened first, so that a bad path is found before an hour's work and not after it.
            html, csv = (_opened(stack, options[name]) for name in ("html", "csv"))
            spool = Spool(stack.enter_context(tempfile.TemporaryFile()))
            recipe = _map(text, spool)
            summary = summary_of(total(spool.tallies))
            if html:
                html.truncate(0)
                page = html_file(path.stem, text, spool.pieces(), recipe, summary)
                html.writelines(map(str.encode, page))
            if csv:
                csv.truncate(0)
                csv.write(write_csv([CSV_HEADING], csv_rows(text, lay_out(text, spool.pieces()))))
            if options["json"]:
                self._print(json_file(text, spool.sections, recipe, summary))
            elif not (html or csv):
                colours = not (options["no_color"] or os.environ.get("NO_COLOR"))
                measure = options["measure"]
                self._print(terminal_lines(text, spool.pieces(), measure, recipe, summary, colours))

    def _print(self, parts: Iterable[str]) -> None:
        for part in parts:
            self.stdout.write(part, ending="")


class Spool:
    """Sections kept on disk, so that a novel takes no more memory than a chapter."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.tallies: list[Tally] = []

    def add(self, section: Section) -> None:
        pickle.dump(section, self._file)
        self.tallies.append(section.tally)

    def sections(self) -> Iterator[Section]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in self.tallies)

    def pieces(self) -> Iterator[Piece]:
        return (piece for section in self.sections() for piece in section.pieces)


def _map(text: str, spool: Spool) -> dict[str, Any]:
    with ProgressDisplay() as display:
        display.show("Loading the model")
        models = load_models(display.show_download, proposing=False)
        from scoring.engine.stall_map.mapper import Mapper

        mapper, reached, started = Mapper(text, models), 0, time.monotonic()
        while reached < len(text):
            left = (time.monotonic() - started) * (len(text) / reached - 1) if reached else None
            display.show("Reading the text", reached / len(text), left)
            spool.add(section := finish(mapper.section_at(reached)))
            reached = section.end
    return mapper.recipe


def _opened(stack: ExitStack, path: Path | None) -> IO[bytes] | None:
    try:
        return stack.enter_context(path.open("ab")) if path else None
    except OSError as error:
        raise CommandError(f"{path} cannot be written ({error.strerror}).") from error
