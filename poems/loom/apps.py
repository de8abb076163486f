from django.apps import AppConfig


class LoomConfig(AppConfig):
    name = "poems.loom"
    label = "loom"
