"""An entry's `poem` becomes its `piece`, a map says whose text it is, and a kept image is clean."""

from io import BytesIO
from typing import Any

from django.db import migrations, models
from PIL import Image


def rename_in_revisions(apps: Any, schema_editor: Any) -> None:
    revisions = apps.get_model("wagtailcore", "Revision").objects
    own = revisions.filter(content_type__app_label="poems", content_type__model="collectionpage")
    for pk in list(own.values_list("pk", flat=True)):
        content = revisions.get(pk=pk).content
        for entry in content.get("entries", []):
            entry["piece"], entry["section"] = entry.pop("poem"), entry.get("section", "")
        revisions.filter(pk=pk).update(content=content)
    references = apps.get_model("wagtailcore", "ReferenceIndex").objects
    own = references.filter(content_type__app_label="poems", model_path="entries.item.poem")
    own.update(model_path="entries.item.piece")


def name_mapped_poems(apps: Any, schema_editor: Any) -> None:
    jobs = apps.get_model("poems", "Job").objects
    for job in list(jobs.filter(kind="stall-map", state__in=["queued", "running"])):
        scorings = jobs.filter(kind="scoring", request__text=job.request["text"]).exclude(
            pages=None
        )
        job.request["poems"] = list(scorings.values_list("pages", flat=True))
        job.save(update_fields=["request"])


def strip_kept_images(apps: Any, schema_editor: Any) -> None:
    copies = apps.get_model("poems", "CitedImage").objects
    for pk in list(copies.values_list("pk", flat=True)):
        picture, clean = Image.open(BytesIO(copies.get(pk=pk).jpeg)), BytesIO()
        profile = picture.info.get("icc_profile")
        picture.info.clear()
        picture.save(clean, "JPEG", quality="keep", icc_profile=profile)
        copies.filter(pk=pk).update(jpeg=clean.getvalue())


class Migration(migrations.Migration):
    dependencies = [("poems", "0015_one_shape")]
    operations = [
        migrations.RenameField("collectionentry", "poem", "piece"),
        migrations.AddField(
            "textmap",
            "poem",
            models.ForeignKey("poems.poempage", models.CASCADE, null=True, related_name="+"),
        ),
        migrations.RunPython(rename_in_revisions),
        migrations.RunPython(name_mapped_poems),
        migrations.RunPython(strip_kept_images),
    ]
