from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("loom", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="loom",
            name="source_was_barred",
            field=models.BooleanField(default=False),
        ),
    ]
