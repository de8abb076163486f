"""Who may set an exercise, from what, and the two commands."""

import io
import json
from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.auth.models import Group
from django.core.management import CommandError, call_command
from django.utils import timezone
from wagtail.models import PageViewRestriction

from poems.classroom.models import Exercise
from poems.models import MapSection, StallMap
from tests.pages import edit, give_table, make_poem, set_site
from tests.poems.classroom.people import Pupil, Teacher, rows_in


def command(*arguments):
    call_command(*arguments, stdout=(out := io.StringIO()), stderr=io.StringIO())
    return out.getvalue()


def hidden_words(exercise):
    return [exercise.body.text[gap["start"] : gap["end"]] for gap in exercise.gaps]


def test_a_teacher_edits_no_page_and_sees_only_their_own_exercises(teacher, poem, log_in):
    teacher.set(poem, "rain", name="Year 9")
    assert "Set an exercise" in teacher.client.get("/admin/").text
    assert teacher.client.get(f"/admin/pages/{poem.pk}/edit/").status_code == 302
    assert "Year 9" in teacher.client.get("/admin/classroom/").text
    other, outsider = log_in("Teachers"), log_in("No group")
    other.user.is_superuser = True
    other.user.save()
    assert "Year 9" not in other.get("/admin/classroom/").text
    for path in ("", "projector/", "hand-ins/", "hand-ins.csv", "counts.csv", "again/", "delete/"):
        assert other.post(teacher.address + path, {"do": "close"}).status_code == 404
        assert outsider.post(teacher.address + path)["Location"] == "/admin/"
    assert outsider.get(f"/admin/classroom/new/{poem.pk}/")["Location"] == "/admin/"
    assert not Exercise.objects.get().is_closed


def test_a_site_s_own_group_called_teachers_gains_nothing(site):
    (group := Group.objects.get(name="Teachers")).permissions.clear()
    import_module("poems.classroom.migrations.0002_teachers").add_teachers(apps, None)
    assert not group.permissions.exists()
    assert Group.objects.get(name="Classroom teachers").permissions.count() == 2


def test_drafts_and_private_poems_are_only_for_those_who_may_see_them(teacher, poem, log_in):
    draft, private = make_poem("A quince", "Draft", live=False), make_poem("A sloe", "Private")
    PageViewRestriction.objects.create(page=private, restriction_type="groups")
    edit(poem, publish=False, published_text="A medlar")

    def listed(client, query=""):
        return [
            each.title
            for each in client.get("/admin/classroom/new/", {"q": query}).context["poems"]
        ]

    assert listed(teacher.client) == listed(teacher.client, "anon KETTLE") == ["Evening"]
    assert listed(teacher.client, "medlar") == []
    assert teacher.ask_to_set(draft, "quince").status_code == 404
    assert teacher.ask_to_set(private, "sloe").status_code == 404
    editor = Teacher(log_in("Editors"))
    assert listed(editor.client) == ["Draft", "Evening", "Private"]
    assert hidden_words(editor.set(draft, "quince").exercise) == ["quince"]
    assert hidden_words(editor.set(poem, "rain").exercise) == ["rain"]


def test_an_exercise_keeps_its_text_when_the_poem_is_edited_or_deleted(teacher, poem):
    pupil = Pupil(teacher.set(poem, "rain").exercise)
    edited = edit(poem, published_text="Something else entirely")
    assert "edited meanwhile" in teacher.ask_to_set(poem, "rain").text
    edited.delete()
    assert "is walking down the hill" in pupil.page
    assert "has been deleted from the site" in teacher.press("weigh")


BAD_FORMS = [
    ([], {}, "at least one word"),
    ([], {"word": [5]}, "not in the poem"),
    ([], {"word": list(range(31))}, "at most 30 words"),
    (["rain"], {"own": {"rain": " Rain, "}}, "“rain” has no other word"),
    (["rain"], {"own": {"rain": "x" * 61}}, "for “rain”. This has 61 characters"),
    (["rain"], {"own": {"rain": ",".join("abcdefghi")}}, "at most 8 words"),
    (["rain"], {"own": {"rain": "quinces"}}, "is blocked"),
    (["rain"], {"questions": "Why?\n" * 11}, "Ask at most 10"),
]


def test_a_bad_exercise_is_refused_and_the_form_is_kept(teacher, poem):
    set_site(blocked_words="quince")
    for words, fields, said in BAD_FORMS:
        page = teacher.ask_to_set(poem, *words, instructions="Take your time", **fields).text
        assert said in page
        assert "Take your time" in page
        assert not Exercise.objects.exists()


def test_the_most_surprising_words_follow_the_stall_map_or_else_rarity(teacher, site):
    page = make_poem("Zephyrs of morning bring\nthe samovar and bread\nand samovar water")

    def suggested(count):
        reply = teacher.client.get(
            f"/admin/classroom/new/{page.pk}/surprising/", {"count": count}
        ).json()
        return [page.text[at:].split()[0] for at in reply.get("starts", [])], reply["said"]

    words, said = suggested(1)
    assert (words, "rarest" in said) == (["samovar"], True)
    figures = {"Zephyrs": 30, "of": 20, "morning": 9, "bring": 8, "bread": 7, "water": 1}
    pieces = [
        [at := page.text.index(w), at + len(w), "word", 0, nats, *[None] * 8]
        for w, nats in figures.items()
    ]
    stall_map = StallMap.objects.create(
        checksum=page.checksum, recipe={}, finished_at=timezone.now()
    )
    MapSection.objects.create(
        stall_map=stall_map, start=0, end=1, pieces=pieces, tally={}, tokens=""
    )
    assert suggested(2) == (
        ["morning", "bread"],
        "These are the words that surprised the model most.",
    )
    assert suggested(30)[0] == ["morning", "bring", "samovar", "bread", "water"]
    assert suggested("many") == ([], "Ask for 1 to 30 words.")
    edit(page, consent="refused")
    assert "rarest" in suggested(2)[1]


def test_setting_it_again_gives_a_new_code_and_no_answers(teacher, poem):
    give_table(poem)
    teacher.set(poem, "rain", own={}, questions="Why?", days=7).class_guesses("snow")
    teacher.press("show 1 2")
    teacher.press("close")
    teacher.client.post(f"{teacher.address}again/")
    first, second = Exercise.objects.order_by("id")
    assert (second.gaps, second.questions, second.is_closed) == (first.gaps, ["Why?"], False)
    assert (second.expires_at - second.created_at).days in (6, 7)
    assert (second.code != first.code, second.students.count(), second.reviews.count()) == (
        True,
        0,
        0,
    )


def test_the_commands_set_an_exercise_and_export_its_counts(poem, teacher):
    made = json.loads(
        command(
            "create_exercise", poem.url, "--gap", "RAIN", "--gap", "the", "--gap", "the", "--json"
        )
    )
    exercise = Exercise.objects.get(code=made["code"])
    assert made == {"code": exercise.code, "url": f"/class/{exercise.code}/"}
    assert hidden_words(exercise) == ["The", "the", "rain"]
    for at, guess in enumerate(["snow", " Snow", "rain", "=1+1"]):
        Pupil(exercise, str(at)).save({"gap-3": guess})
    output = command("export_exercise", exercise.spaced_code.lower())
    assert output.startswith("gap,")
    rows = [
        (row["guess"], row["count"], row["cloze_probability"], row["origin"])
        for row in rows_in(output.encode())
    ]
    assert rows == [
        ("snow", "2", "0.5", "reader"),
        ("'=1+1", "1", "0.25", "reader"),
        ("rain", "1", "0.25", "reader"),
    ]
    command("create_exercise", poem.slug, "--owner", teacher.client.user.username)
    assert len(Exercise.objects.get(owner=teacher.client.user).gaps) == 5


BAD_COMMANDS = [
    (["create_exercise", "evening", "--gap", "snow"], "has no word “snow”"),
    (["create_exercise", "nowhere"], "There is no poem"),
    (["create_exercise", "evening", "--owner", "nobody"], "no user called"),
    (["export_exercise", "CCCC"], "No exercise has the code"),
]


def test_the_commands_name_what_is_wrong(poem):
    for arguments, said in BAD_COMMANDS:
        with pytest.raises(CommandError, match=said):
            command(*arguments)
