"""Students' addresses."""

from django.urls import path

from poems.classroom import views
from poems.classroom.addresses import unless_a_page

app_name = "student"

urlpatterns = [
    path("", unless_a_page(views.enter_code), name="enter"),
    path("+/", views.enter_code, name="enter_always"),  # No slug has this sign.
    path("<str:code>/", unless_a_page(views.exercise_page), name="exercise"),
    path("<str:code>/answers/", unless_a_page(views.answers), name="answers"),
    path("<str:code>/leave/", unless_a_page(views.leave), name="leave"),
]
