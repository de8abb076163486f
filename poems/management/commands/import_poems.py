import json
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser
from django.db import transaction

from poems.actions.import_poem import find_imported, import_poem
from poems.actions.request_scoring import treat_as_bulk
from poems.formats.files import Intake
from poems.formats.imported import ImportedPoem
from poems.formats.transcriptions import as_left
from poems.management.base import SiteCommand
from poems.models.languages import validate_tag
from scoring.language.guess import guess_language


class Command(SiteCommand):
    help = "Make a page of each poem in the files. A poem that is already there is left alone."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--publish", action="store_true", help="publish; else they are drafts")
        parser.add_argument("--dry-run", action="store_true", help="show the result, make nothing")
        parser.add_argument(
            "--body-only", action="store_true", help="take a text file whole, titled by its name"
        )
        parser.add_argument(
            "--base-witness",
            default="",
            metavar="SIGLUM",
            help="whose text, where TEI has no lemma",
        )
        parser.add_argument("--language", metavar="TAG", help="guessed from the words if not given")
        parser.add_argument("--no-split", action="store_true", help="one poem to a file")
        parser.add_argument("--no-remix", action="store_true", help="keep them from any model")
        parser.add_argument("--json", action="store_true", help="print the poems as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["language"]:
            try:
                validate_tag(options["language"])
            except ValidationError as error:
                raise CommandError(f"--language: {error.message}") from error
        intake = Intake(options["body_only"], not options["no_split"], options["base_witness"])
        for path in options["files"]:
            intake.add_path(path)
        for remark in intake.remarks:
            self.tell(remark)
        results = [self._import(poem, len(intake.poems) > 1, options) for _, poem in intake.poems]
        if options["json"]:
            self.stdout.write(json.dumps(results))
        else:
            for result in results:
                by = f" by {result['poet']}" if result["poet"] else ""
                self.stdout.write(f"{result['status']}: “{result['title']}”{by}  {result['url']}")
        if intake.problems:
            raise CommandError("\n".join(intake.problems))

    @transaction.atomic
    def _import(self, poem: ImportedPoem, bulk: bool, options: dict[str, Any]) -> dict[str, Any]:
        is_new = find_imported(poem) is None
        page = import_poem(
            poem,
            options["publish"],
            language=options["language"] or poem.about.language or guess_language(poem.text),
            remix_enabled=not options["no_remix"],
        )
        if poem.about.witnesses and not is_new:
            self.tell(
                f"“{page.title}” has a page already. The file’s witnesses are not added to it."
            )
        if bulk and is_new:
            treat_as_bulk([page])
        if page.remix_enabled and page.why_unscored:
            self.tell(f"“{page.title}” will not be scored. {page.why_unscored}")
        made = "would be made" if options["dry_run"] else "published" if page.live else "draft"
        result = {
            "title": poem.title,
            "poet": poem.poet,
            "text": poem.text,
            "url": page.get_url_parts()[2],
            "witnesses": {
                each.siglum: as_left(each.transcription, italics=False)
                for each in poem.about.witnesses
            },
            "language": page.language,
            "status": made if is_new else "already there",
        }
        transaction.set_rollback(options["dry_run"])
        return result
