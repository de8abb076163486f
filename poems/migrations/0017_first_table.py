"""A job has a stage for its first table."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("poems", "0016_one_gate"),
    ]

    operations = [
        migrations.AlterField(
            model_name="job",
            name="stage",
            field=models.CharField(
                choices=[
                    ("stall-map", "Reading the text"),
                    ("first-table", "Scoring the first words"),
                    ("menus", "Scoring each word"),
                    ("table", "Scoring every combination"),
                ],
                default="stall-map",
                max_length=20,
            ),
        ),
    ]
