from typing import Any

from poems.classroom.actions.expire_answers import expire_answers
from poems.management.base import PlainCommand


class Command(PlainCommand):
    help = "Delete the students' answers whose time is up. A running worker does this by itself."

    def handle(self, *args: Any, **options: Any) -> None:
        count = expire_answers()
        if options["verbosity"]:
            self.stdout.write(f"Students whose answers were deleted: {count:,}.")
