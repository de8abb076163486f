"""Looms that credit a poet with a sample poem's words give them back to the model."""

from importlib import import_module
from typing import Any

from django.db import migrations

earlier = import_module("poems.migrations.0015_one_shape")


def credit_samples(apps: Any, schema_editor: Any) -> None:
    bylined = apps.get_model("poems", "PoemPage").objects.filter(
        contributors__person__title=earlier.BYLINE, contributors__role="poet"
    )
    texts = dict(bylined.values_list("pk", "published_text"))
    texts |= {page.pk: text for page, text in earlier.samples(apps)}
    for loom in apps.get_model("loom", "Loom").objects.filter(source__in=texts).iterator():
        for node in loom.nodes.filter(record__isnull=False).iterator(100):
            _credit(node.record, texts[loom.source_id])
            node.save(update_fields=["record"])
        # Undo refuses a step whose records differ from the stored ones.
        for change in loom.changes.iterator(20):
            for record in (*change.before.values(), *change.after.values()):
                _credit(record, texts[loom.source_id])
            change.save(update_fields=["before", "after"])


def _credit(record: dict[str, Any] | None, sample: str) -> None:
    if not record or "runs" not in record:
        return
    runs, end = [], 0
    for run in record["runs"]:
        text = record["text"][end : (end := end + run["length"])]
        found = earlier.stretches(text, sample, "poet") if run["by"] == "poet" else []
        runs += [{"length": length, "by": by} for length, by in found] or [run]
    record["runs"] = runs


class Migration(migrations.Migration):
    dependencies = [("loom", "0003_typing"), ("poems", "0015_one_shape")]
    operations = [migrations.RunPython(credit_samples, migrations.RunPython.noop)]
