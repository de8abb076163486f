"""Give stored maps a place for the part of a word's surprisal that is for its case."""

from typing import Any

from django.db import migrations

PIECE_LENGTH = 13


def complete_maps(apps: Any, schema_editor: Any) -> None:
    """The figures are null until the text is mapped again."""
    for section in apps.get_model("poems", "MapSection").objects.defer("tokens").iterator(20):
        section.pieces = [row + [None] * (PIECE_LENGTH - len(row)) for row in section.pieces]
        section.is_outdated = True
        section.save(update_fields=["pieces", "is_outdated"])


class Migration(migrations.Migration):
    dependencies = (("poems", "0018_game"),)

    operations = (migrations.RunPython(complete_maps),)
