from django.apps import AppConfig


class ClassroomConfig(AppConfig):
    name = "poems.classroom"
    label = "classroom"
