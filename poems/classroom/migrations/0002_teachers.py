from typing import Any

from django.db import migrations


def add_teachers(apps: Any, schema_editor: Any) -> None:
    Group, Permission = apps.get_model("auth.Group"), apps.get_model("auth.Permission")
    kind, _ = apps.get_model("contenttypes.ContentType").objects.get_or_create(
        app_label="classroom", model="exercise"
    )
    setting, _ = Permission.objects.get_or_create(
        content_type=kind, codename="add_exercise", defaults={"name": "Can add exercise"}
    )
    admin = Permission.objects.get(content_type__app_label="wagtailadmin", codename="access_admin")
    # A site's own group of that name may be for reading private pages, and must gain nothing.
    is_taken = Group.objects.filter(name="Teachers").exists()
    teachers, _ = Group.objects.get_or_create(name="Classroom teachers" if is_taken else "Teachers")
    teachers.permissions.add(admin, setting)
    for group in Group.objects.filter(name__in=["Editors", "Moderators"]):
        group.permissions.add(setting)


class Migration(migrations.Migration):
    dependencies = [
        ("classroom", "0001_initial"),
        ("auth", "0012_alter_user_first_name_max_length"),
        ("contenttypes", "0002_remove_content_type_name"),
        ("wagtailadmin", "0001_create_admin_access_permissions"),
    ]

    operations = [migrations.RunPython(add_teachers, migrations.RunPython.noop)]
