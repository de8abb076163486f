from django.urls import path

from poems.loom.admin import pages, workshop

app_name = "loom"

urlpatterns = [
    path("", pages.LoomList.as_view(), name="list"),
    path("new/", pages.start, name="start"),
    path("import/", pages.import_file, name="import"),
    path("<int:loom_id>/", workshop.workshop, name="workshop"),
    path("<int:loom_id>/news/", workshop.news, name="news"),
    path("<int:loom_id>/act/", workshop.act, name="act"),
    path("<int:loom_id>/growths/", workshop.growths, name="growths"),
    path("<int:loom_id>/settings/", pages.settings, name="settings"),
    path("<int:loom_id>/export/", pages.export, name="export"),
    path("<int:loom_id>/delete/", pages.delete, name="delete"),
]
