from django.apps import AppConfig


class PoemsConfig(AppConfig):
    name = "poems"

    def ready(self) -> None:
        from poems import signals  # noqa: F401
        from poems.views.routes import attach_routes

        attach_routes()
