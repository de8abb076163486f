import django.db.models.deletion
from django.db import migrations, models

PAGES = """aboutpage collectionindexpage collectionpage essayindexpage essaypage homepage
    poemindexpage poempage poetindexpage poetpage""".split()


class Migration(migrations.Migration):
    """Renames the reverse accessors, and changes no table."""

    dependencies = [("poems", "0012_imports")]

    operations = [
        migrations.AlterField(
            model_name=name,
            name="page_ptr",
            field=models.OneToOneField(
                auto_created=True,
                on_delete=django.db.models.deletion.CASCADE,
                parent_link=True,
                primary_key=True,
                related_name="poems_%(class)s",
                serialize=False,
                to="wagtailcore.page",
            ),
        )
        for name in PAGES
    ]
