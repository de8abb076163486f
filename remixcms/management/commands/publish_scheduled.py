from typing import Any

from wagtail.management.commands import publish_scheduled as wagtails

from poems.actions.publish_scheduled import publish_scheduled


class Command(wagtails.Command):
    help = "Publish the pages that are due, and take down those that have expired."

    def handle(self, *args: Any, **options: Any) -> None:
        if options["dryrun"]:
            super().handle(*args, **options)
        else:
            publish_scheduled()
