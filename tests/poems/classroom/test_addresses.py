"""The classroom beside a page whose slug is `class`."""

from django.test import Client
from wagtail.contrib.redirects.models import Redirect
from wagtail.models import PageViewRestriction, Site

from poems.models import AboutPage


def test_pages_at_and_under_class_open_and_students_still_join(teacher, poem):
    exercise = teacher.set(poem, "rain").exercise
    pages = [Site.objects.get().root_page]
    for slug in ("class", "notes", "answers"):
        pages.append(pages[-1].add_child(instance=AboutPage(title=f"On {slug}", slug=slug)))
    for page in pages[1:]:
        assert Client().get(page.url).context["page"] == page

    assert teacher.get().context["invitation"]["address"] == "testserver/class/+"
    assert 'action="/class/+/"' in Client().get("/class/+", follow=True).text
    assert Client().get("/class/+/", {"code": exercise.code.lower()})["Location"] == exercise.url
    assert Client().get(exercise.url.lower())["Location"] == exercise.url
    assert teacher.class_guesses("snow")[0].save({"gap-1": "hail"}) == {}

    PageViewRestriction.objects.create(page=pages[1], restriction_type="login")
    assert "login" in Client().get("/class/notes/")["Location"]

    pages[1].unpublish()
    assert "Join your class" in Client().get("/class/").text
    assert teacher.get().context["invitation"]["address"] == "testserver/class"


def test_an_old_address_under_class_still_redirects(poem):
    Redirect.add_redirect("/class/kettle/", poem)
    assert Client().get("/class/kettle/")["Location"] == poem.url
    assert "Join your class" in Client().get("/class/").text
