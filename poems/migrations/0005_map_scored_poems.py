"""Poems that were scored before stall maps were kept get theirs, as bulk work."""

from typing import Any

from django.db import migrations

from scoring.composed import Resolution
from scoring.recipe import digest
from scoring.text import checksum


def queue_maps(apps: Any, schema_editor: Any) -> None:
    jobs = apps.get_model("poems", "Job").objects
    for request in jobs.filter(kind="scoring", state="done").values_list("request", flat=True):
        text = Resolution(request["text"], request.get("composed", False)).text
        fields = {"kind": "stall-map", "request": {"text": text}, "priority": 40}
        jobs.get_or_create(request_key=digest("stall-map", checksum(text)), defaults=fields)


class Migration(migrations.Migration):
    dependencies = [("poems", "0004_stall_maps")]
    operations = [migrations.RunPython(queue_maps, migrations.RunPython.noop)]
