from django.apps import AppConfig


class PoemsConfig(AppConfig):
    name = "poems"

    def ready(self) -> None:
        from poems import signals  # noqa: F401
