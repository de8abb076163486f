"""A loom does not outlast its owner, and a map of one is tied to the poem that it grew from."""

from typing import Any

from django.conf import settings
from django.db import migrations, models


def tie_maps_to_poems(apps: Any, schema_editor: Any) -> None:
    """A map has only its loom's title, and its owner among the loom's writers, to be known by."""
    maps = apps.get_model("poems", "TextMap").objects
    for loom in apps.get_model("loom", "Loom").objects.exclude(source=None):
        writers = [loom.owner_id, *loom.shared_with.values_list("pk", flat=True)]
        maps.filter(title=" ".join(loom.title.split()), owner__in=writers).update(
            poem=loom.source_id
        )


class Migration(migrations.Migration):
    dependencies = [("loom", "0004_credit_samples"), ("poems", "0016_one_gate")]
    operations = [
        migrations.AlterField(
            "loom",
            "owner",
            models.ForeignKey(
                settings.AUTH_USER_MODEL, models.DO_NOTHING, null=True, related_name="looms"
            ),
        ),
        migrations.RunPython(tie_maps_to_poems),
    ]
