import codecs
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from poems.classroom.actions.expire_answers import expire_answers
from poems.classroom.codes import read_code
from poems.classroom.lesson import Lesson
from poems.classroom.models import Exercise
from poems.classroom.spreadsheets import counts_csv
from poems.management.base import SiteCommand
from poems.models import SiteSettings


class Command(SiteCommand):
    help = "Print an exercise's guesses as CSV: a row for each gap and distinct guess."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("code", metavar="CODE")
        parser.add_argument("-o", "--output", type=Path, metavar="FILE")

    def handle(self, *args: Any, **options: Any) -> None:
        expire_answers()
        exercise = Exercise.objects.filter(code=read_code(options["code"])).first()
        if exercise is None:
            raise CommandError(f"No exercise has the code “{options['code']}”.")
        if exercise.has_expired:
            day = SiteSettings.load().local(exercise.expires_at).date()
            raise CommandError(f"Its answers expired on {day}, and are gone.")
        content, path = counts_csv(Lesson(exercise)), options["output"]
        # A spreadsheet needs the byte order mark. A program would take it for part of a name.
        self.deliver(content if path else content.removeprefix(codecs.BOM_UTF8), path)
