"""What the commands that run a model over files have in common."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, TYPE_CHECKING, Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser

import scoring
from poems.formats.documents import suffix_of
from poems.formats.imported import FormatError
from poems.management.base import PlainCommand
from poems.management.kept_results import KeptResults
from poems.management.terminal import ProgressDisplay
from scoring.default_models import NO_MODEL

if TYPE_CHECKING:
    from scoring.interface import LoadedModels


class CorpusCommand(PlainCommand):
    """Takes one file, or many and folders. Of many, a bad one is named and the rest are done."""

    suffixes: Collection[str]
    """Of the files that are taken from a folder."""
    needs_draft = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="or a folder")
        parser.add_argument("--model", metavar="NAME", help="the target model: hub name or folder")
        parser.add_argument("--draft-model", metavar="NAME")
        parser.add_argument("--revision", help="the target model's commit, tag or branch")
        parser.add_argument(
            "--frame", metavar="TEXT", help='what precedes every text; with "" nothing does'
        )
        parser.add_argument("--method", type=Path, metavar="FILE", help="write the method there")

    def prepare_outputs(self) -> None:
        """Check the options and open the outputs, so that a fault is found before any work."""

    def work_on(self, path: Path) -> str:
        """Do one file, and return the paragraph of its method."""
        raise NotImplementedError

    def handle(self, *args: Any, **options: Any) -> None:
        self.options, given = options, options["files"]
        self.is_many = len(given) > 1 or given[0].is_dir()
        self.files = list(dict.fromkeys(self._files_in(given)))
        self._printed, self._heading, methods, bad = 0, "", dict[str, None](), 0
        with ExitStack() as self.stack:
            self.prepare_outputs()
            method = self.opened("method")
            folder = settings.REMIXCMS_HOME / "results"
            if not self.is_many:
                folder = Path(self.stack.enter_context(TemporaryDirectory()))
            self.kept = KeptResults(folder)
            self.display = self.stack.enter_context(ProgressDisplay())
            for number, path in enumerate(self.files, 1):
                self._heading = f"{number} of {len(self.files)}, {path}: " if self.is_many else ""
                try:
                    if os.fsencode(path).decode(errors="replace") != str(path):
                        raise FormatError("Its name is not in UTF-8. Rename it.")
                    methods[self.work_on(path)] = None
                except (FormatError, scoring.TextError) as error:
                    if not self.is_many:
                        raise CommandError(f"{path}: {error}") from error
                    self.display.say(f"{path}: {error}")
                    bad += 1
            if self.is_many and options["json"]:
                self.print(["]\n" if self._printed else "[]\n"])
            if method and methods:
                method.truncate(0)
                method.write("\n\n".join(methods).encode() + b"\n")
        if bad:
            raise CommandError(f"{bad} of {len(self.files)} files were left out, as named above.")

    @cached_property
    def models(self) -> "LoadedModels":
        self.display.show("Loading the model")
        options = self.options
        draft = options["draft_model"] or settings.REMIXCMS_DRAFT_MODEL
        models = scoring.load(
            options["model"] or settings.REMIXCMS_MODEL,
            draft if self.needs_draft else NO_MODEL,
            options["revision"],
            settings.REMIXCMS_DEVICE,
            options["frame"],
            masked_model=settings.REMIXCMS_MASKED_MODEL,
            dtype=settings.REMIXCMS_DTYPE,
            on_download=self.display.show_download,
        )
        self.display.say(repr(models))
        return models

    def show(self, activity: str, fraction: float, seconds: float | None) -> None:
        self.display.show(self._heading + activity, fraction, seconds)

    def print(self, parts: Iterable[str]) -> None:
        self.display.hide()
        for part in parts:
            self.stdout.write(part, ending="")

    def print_result(self, path: Path, parts: Iterable[str]) -> None:
        """Of many, each goes under its file's name, or as JSON into one list."""
        if self.is_many and self.options["json"]:
            self.print(["," if self._printed else "["])
        elif self.is_many:
            self.print(["\n" if self._printed else "", f"==> {path} <==\n"])
        self._printed += 1
        self.print(parts)

    def named(self, path: Path) -> dict[str, str]:
        """What a result's JSON gains when it is one of many."""
        return {"file": str(path)} if self.is_many else {}

    def opened(self, option: str) -> IO[bytes] | None:
        """What the file holds stays until it is truncated, when there is something to write."""
        path: Path | None = self.options[option]
        if path and path.resolve() in map(Path.resolve, self.files):
            raise CommandError(f"{path} is one of the texts, and would be overwritten.")
        try:
            return self.stack.enter_context(path.open("ab")) if path else None
        except OSError as error:
            raise CommandError(f"{path} cannot be written ({error.strerror}).") from error

    def _files_in(self, given: list[Path]) -> Iterator[Path]:
        """A folder may hold an earlier run's outputs, which are no texts."""
        named = filter(None, map(self.options.get, ("method", "html", "csv")))
        outputs = [each.resolve() for each in named]
        for path in given:
            if not path.is_dir():
                yield path
                continue
            found = [
                each
                for each in sorted(path.rglob("*"))
                if each.is_file()
                and not any(part.startswith((".", "~$")) for part in each.relative_to(path).parts)
                and not any(map(each.resolve().is_relative_to, outputs))
            ]
            texts = [each for each in found if suffix_of(each.name) in self.suffixes]
            kinds = ", ".join(filter(None, self.suffixes))
            if not texts:
                raise CommandError(f"{path} holds no file that ends in {kinds}.")
            if others := sorted({suffix_of(each.name) for each in found} - {*self.suffixes}):
                self.tell(f"{path}: files that end in {', '.join(others)} are passed over.")
            yield from texts
