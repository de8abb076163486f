import uuid

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("poems", "0006_many_workers"),
    ]

    operations = [
        migrations.AddField(
            model_name="poempage",
            name="lineage",
            field=models.UUIDField(db_index=True, default=uuid.uuid4, editable=False),
        ),
        migrations.AlterField(
            model_name="poempage",
            name="consent",
            field=models.CharField(
                choices=[
                    ("unrecorded", "Not recorded"),
                    ("given", "The poet agrees to Remix Mode"),
                    ("not-needed", "Not needed: the poem is in the public domain"),
                    ("refused", "The poet declines: no model may see the poem"),
                ],
                default="unrecorded",
                help_text="This holds as soon as it is saved, even in a draft. A refusal covers the poem’s copies too, and only someone who may publish can lift it.",
                max_length=20,
            ),
        ),
        migrations.CreateModel(
            name="ClosedWord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("anchor", models.JSONField()),
                (
                    "page",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="closed_words",
                        to="poems.poempage",
                    ),
                ),
            ],
        ),
    ]
