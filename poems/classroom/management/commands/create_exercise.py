import json
from typing import Any

from django.contrib.auth import get_user_model
from django.core.management.base import CommandError, CommandParser

from poems.classroom.actions.set_exercise import set_exercise
from poems.classroom.gaps import open_words
from poems.classroom.models import PERMISSION
from poems.classroom.surprising import surprising_words
from poems.management.addresses import page_at
from poems.management.base import SiteCommand
from poems.models import PoemPage
from poems.rendering.gaps import key_of
from poems.serving.poem import ServedPoem


class Command(SiteCommand):
    help = "Set an exercise in which a class guesses some words of a poem."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("address", metavar="ADDRESS", help="the poem's address, or its slug")
        parser.add_argument(
            "--gap",
            action="append",
            default=[],
            metavar="WORD",
            help="a word to hide; with none, the five most surprising are hidden",
        )
        parser.add_argument("--owner", metavar="USERNAME", help="else it is the superusers'")
        parser.add_argument("--json", action="store_true", help="print {code, url}")

    def handle(self, *args: Any, **options: Any) -> None:
        owner = _teacher(options["owner"]) if options["owner"] else None
        page = page_at(options["address"], PoemPage)
        served = ServedPoem(page if page.live else page.get_latest_revision_as_object())
        starts = _starts(served.page, options["gap"])
        if not starts:
            words, basis = surprising_words(served)
            self.tell(f"Hiding {', '.join(f'“{word.text}”' for word in words)}. {basis}")
            starts = [word.start for word in words]
        exercise = set_exercise(served, owner, starts)
        self.stdout.write(
            json.dumps({"code": exercise.code, "url": exercise.url})
            if options["json"]
            else f"Code:     {exercise.code}\nStudents: {exercise.url}\n"
            f"Teacher:  {exercise.get_absolute_url()}"
        )


def _teacher(name: str) -> Any:
    user = get_user_model().objects.filter(username=name).first()
    if user is None:
        raise CommandError(f"There is no user called “{name}”.")
    if not user.has_perm(PERMISSION):
        raise CommandError(f"“{name}” may not set exercises. Add them to the Teachers group.")
    return user


def _starts(page: PoemPage, named: list[str]) -> list[int]:
    """A word that is named twice is hidden in its first two places."""
    words = open_words(page.published_text, page.composed_alternatives)
    starts: list[int] = []
    for name in named:
        places = [word.start for word in words if key_of(word.text) == key_of(name)]
        if not places:
            raise CommandError(f"“{page.title}” has no word “{name}” that can be hidden.")
        starts += [start for start in places if start not in starts][:1]
    return starts
