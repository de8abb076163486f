import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("poems", "0009_magazine"),
    ]

    operations = [
        migrations.AddField(
            model_name="poempage",
            name="line_numbers",
            field=models.TextField(
                blank=True,
                help_text="If the variorum should not simply count from 1: 1-14, 14a, 17-42, 15-16.",
                verbose_name="the edition’s line numbers",
            ),
        ),
        migrations.AlterField(
            model_name="annotation",
            name="kind",
            field=models.CharField(
                choices=[
                    ("note", "A note"),
                    ("conjecture", "An editor’s conjecture"),
                    ("emendation", "The published words are an editor’s conjecture"),
                    ("model", "A model’s proposal, from elsewhere"),
                    ("reader", "A reader’s selection, from elsewhere"),
                ],
                default="note",
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="annotation",
            name="lemma",
            field=models.TextField(
                blank=True,
                help_text="The published words that it is about, unless it is about the whole line.",
                verbose_name="words",
            ),
        ),
        migrations.AlterField(
            model_name="annotation",
            name="line",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AlterField(
            model_name="witness",
            name="extent",
            field=models.TextField(
                blank=True,
                help_text="For a fragment, the published lines that it covers: 1-4, 9-12. Lines outside them are not reported as omitted. The numbers follow their lines when you edit the poem.",
            ),
        ),
        migrations.CreateModel(
            name="CitedImage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("image_id", models.PositiveIntegerField()),
                ("size", models.CharField(max_length=10)),
                ("jpeg", models.BinaryField()),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="images",
                        to="poems.citedversion",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("version", "image_id", "size"), name="one_cited_image"
                    )
                ],
            },
        ),
    ]
