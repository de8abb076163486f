from django.apps import AppConfig


class LoomConfig(AppConfig):
    name = "poems.loom"
    label = "loom"

    def ready(self) -> None:
        from poems.loom.actions import run_growth  # noqa: F401
