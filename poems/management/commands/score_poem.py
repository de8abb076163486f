import json
import time
from collections.abc import Generator
from operator import itemgetter
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from poems.formats.decoding import decode
from poems.formats.files import read_bytes
from poems.formats.imported import FormatError
from poems.formats.text import poem
from poems.management.base import PlainCommand
from poems.management.terminal import ProgressDisplay
from poems.models import Job
from poems.models.languages import language_name, model_is_set_up_for
from poems.rendering.wording import percent
from poems.worker.loading import load_models
from scoring.arithmetic import weights_as_published
from scoring.document import Document, Menu
from scoring.engine.core.work import finish
from scoring.errors import ScoringError
from scoring.given_menus import parse_menus
from scoring.language.guess import guess_language
from scoring.markup import parse
from scoring.progress import Progress
from scoring.recipe import AUTOMATIC, BUDGETS, MAX_POSITIONS, Request
from scoring.text import line_number


class Command(PlainCommand):
    help = "Propose and score alternatives for the poem in a text file. No site is needed."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the poem's body, without a title")
        parser.add_argument("--positions", type=int, metavar="N", help="the most menus in a table")
        parser.add_argument("--menus", type=Path, metavar="FILE", help="score these menus (JSON)")
        parser.add_argument("--budget", choices=[AUTOMATIC, *BUDGETS], default=AUTOMATIC)
        parser.add_argument("--language", metavar="TAG", help="guessed from the words if not given")
        parser.add_argument("--json", action="store_true", help="print the remix document")

    def handle(self, *args: Any, **options: Any) -> None:
        positions = options["positions"]
        if positions is not None and not 1 <= positions <= MAX_POSITIONS:
            raise CommandError(f"--positions must be from 1 to {MAX_POSITIONS}.")
        text = _read_body(options["file"])
        menus = _read_menus(options["menus"], text) if options["menus"] else None
        language = options["language"] or guess_language(text)
        if not model_is_set_up_for(language):
            self.tell(f"The model is not set up for {language_name(language)}; expect poor menus.")

        with ProgressDisplay() as display:
            display.show("Loading the model")
            models = load_models(display.show_download, with_draft=not menus, proposing=not menus)
            from scoring.engine.menus.pipeline import Scoring

            scoring = Scoring(Request(text, language, options["budget"], positions), models)
            document = _watch(scoring.run_with(menus) if menus else scoring.run(), display)
        self.stdout.write(json.dumps(document) if options["json"] else _describe(document))


def _read_body(path: Path) -> str:
    try:
        return parse(poem("", "", decode(read_bytes(path))).text).text
    except FormatError as error:
        raise CommandError(f"{path}: {error}") from error


def _read_menus(path: Path, text: str) -> list[Menu]:
    try:
        return parse_menus(json.loads(decode(read_bytes(path))), text)
    except ScoringError as error:
        raise CommandError(f"{path}: {error}") from error
    except (ValueError, RecursionError) as error:
        raise CommandError(f"{path}: It is not valid JSON ({error}).") from error


def _watch(steps: Generator[Progress, None, Document], display: ProgressDisplay) -> Document:
    started = time.monotonic()

    def show(progress: Progress) -> None:
        seconds = time.monotonic() - started
        job = Job(
            done=progress.done, total=progress.total, evaluated=progress.evaluated, seconds=seconds
        )
        display.show(Job.Stage(progress.stage).label, job.fraction, job.seconds_left)

    return finish(steps, show)


def _describe(document: Document) -> str:
    lines = [
        f"Scored by {document['recipe']['model']}. Each share holds the other words as published."
    ]
    weights = weights_as_published(document)
    for table in document["passages"]:
        if "reason" in table:
            first = line_number(document["text"], table["start"])
            lines.append(f"\nThe passage from line {first} has no menu. {table['reason']}")
        for menu in sorted(table["menus"] + table.get("word_menus", []), key=itemgetter("start")):
            where = ", in the table" if menu in table["menus"] else ""
            lines.append(f"\nLine {line_number(document['text'], menu['start'])}{where}")
            for option, (_, share) in zip(menu["options"], weights[menu["start"]], strict=True):
                origin = ", ".join([*option["origins"], *option.get("pools", [])])
                if option is not menu["options"][0] and (kept := option.get("keeps")):
                    origin += f"; keeps the {' and '.join(kept)}"
                lines.append(f"  {option['text']:<18}{percent(share):>7}  {origin}")
    return "\n".join(lines)
