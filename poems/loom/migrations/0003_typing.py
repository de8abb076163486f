from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("loom", "0002_source_was_barred"),
    ]

    operations = [
        migrations.AddField(
            model_name="storednode",
            name="typing",
            field=models.JSONField(default=list),
        ),
    ]
