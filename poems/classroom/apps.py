from django.apps import AppConfig


class ClassroomConfig(AppConfig):
    name = "poems.classroom"
    label = "classroom"

    def ready(self) -> None:
        from poems.classroom.actions import run_weighing  # noqa: F401
