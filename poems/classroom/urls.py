"""Students' addresses."""

from django.urls import path

from poems.classroom import views

app_name = "student"

urlpatterns = [
    path("", views.enter_code, name="enter"),
    path("<str:code>/", views.exercise_page, name="exercise"),
    path("<str:code>/answers/", views.answers, name="answers"),
    path("<str:code>/leave/", views.leave, name="leave"),
]
