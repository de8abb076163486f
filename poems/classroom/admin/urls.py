from functools import partial

from django.urls import path

from poems.classroom.admin import desk, pages, projector, setting
from poems.classroom.admin.access import for_teachers

app_name = "teacher"

urlpatterns = [
    path(address, for_teachers(view), name=name)
    for address, view, name in (
        ("", pages.exercise_list, "list"),
        ("new/", setting.choose_poem, "choose"),
        ("new/<int:page_id>/", setting.set_from_poem, "set"),
        ("new/<int:page_id>/surprising/", setting.surprising, "surprising"),
        ("<slug:code>/", desk.desk, "desk"),
        ("<slug:code>/projector/", projector.projector, "projector"),
        ("<slug:code>/hand-ins/", pages.hand_ins_page, "hand_ins"),
        ("<slug:code>/hand-ins.csv", partial(pages.spreadsheet, what="hand-ins"), "hand_ins_csv"),
        ("<slug:code>/counts.csv", partial(pages.spreadsheet, what="counts"), "counts_csv"),
        ("<slug:code>/again/", pages.again, "again"),
        ("<slug:code>/delete/", pages.delete, "delete"),
    )
]
