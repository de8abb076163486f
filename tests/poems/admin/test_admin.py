"""Wagtail's own admin with poems, the import page, the reports, and who may use them."""

import csv
import io
import re

import openpyxl
import pytest
from django.contrib.auth.models import Group
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from wagtail.models import GroupPagePermission, Page

from poems.models import (
    Import,
    Job,
    ModelProposal,
    PoemIndexPage,
    PoemPage,
    PoetPage,
    ProofLink,
    Withdrawal,
)
from tests.pages import edit, give_table, make_poem, run_jobs, save_remix
from tests.poems.admin.test_steering import act

IMPORT = "/admin/poems/import/"


def form_for(page, text):
    return {
        "title": page.title,
        "slug": page.slug,
        "published_text": text,
        "title_origin": "poet",
        "language": "en",
        "budget": "quick",
        "consent": "unrecorded",
        "remix_enabled": "on",
        **{
            f"{name}-{count}_FORMS": 0
            for name in ("witnesses", "annotations")
            for count in ("TOTAL", "INITIAL")
        },
        "contributors-TOTAL_FORMS": 0,
        "contributors-INITIAL_FORMS": 0,
    }


def submit(client, page, text, headers=None, **fields):
    address = reverse("wagtailadmin_pages:edit", args=[page.pk])
    return client.post(address, form_for(page, text) | fields, headers=headers)


@pytest.mark.parametrize(
    "text", ["    late frost\non the gate", "salt\u00a0marsh", "rain\n     then      none"]
)
def test_spacing_survives_saving_twice_and_publishing(log_in, text):
    moderator, page = log_in("Moderators"), make_poem(live=False)
    typed = text.replace("\n", "\r\n")
    for action in ({}, {}, {"action-publish": "1"}):
        assert submit(moderator, page, typed, **action).status_code == 302
        form = moderator.get(reverse("wagtailadmin_pages:edit", args=[page.pk])).text
        typed = re.search(r'(?s)<textarea name="published_text"[^>]*>\n(.*?)</textarea>', form)[1]
    assert (PoemPage.objects.get().published_text, PoemPage.objects.get().live) == (text, True)


def test_thirty_autosaves_lead_to_one_scoring_run(log_in, runner):
    editor, page = log_in("Editors"), make_poem("Rain", live=False)
    overwrite = {}
    for number in range(30):
        reply = submit(
            editor, page, f"Cold rain {number}", {"Accept": "application/json"}, **overwrite
        ).json()
        overwrite = {"overwrite_revision_id": reply["revision_id"]}
        assert not runner.run_slice()
    assert page.revisions.count() == 2
    run_jobs(runner)
    assert [each.document["text"] for each in ModelProposal.objects.all()] == ["Cold rain 29"]
    assert Job.objects.count() == 1


@pytest.mark.parametrize(
    ("text", "error"),
    [("one\n[salt / snow", "bracket in line 2 is not closed"), ("one\nt\x07wo", "Line 2 holds")],
)
def test_a_faulty_text_is_a_form_error_that_names_its_line(log_in, text, error):
    response = submit(log_in("Editors"), make_poem(), text, composed_alternatives="on")
    assert error in response.text
    assert text in response.text


def test_a_poem_goes_through_a_workflow_with_its_table(log_in, client):
    editor, moderator, page = log_in("Editors"), log_in("Moderators"), make_poem(live=False)
    submit(editor, page, "Cold rain", **{"action-submit": "1"})
    give_table(PoemPage.objects.get().get_latest_revision_as_object(), {"rain": ["sleet"]})
    assert "cannot be changed" in act(editor, page, "pin", start=0).text
    assert page.revisions.count() == 2
    task = PoemPage.objects.get().current_workflow_task_state
    assert (
        "sleet"
        in moderator.get(
            reverse("wagtailadmin_pages:workflow_preview", args=[page.pk, task.task_id])
        ).text
    )
    task.approve(user=moderator.user)
    assert "sleet" in client.get(page.url).text


def test_a_copy_and_an_alias_find_the_table_without_scoring(site):
    page = make_poem()
    proposal = give_table(page)
    for other in (page.copy(update_attrs={"slug": "copy"}), page.create_alias(update_slug="alias")):
        assert PoemPage.objects.get(pk=other.pk).current_proposal == proposal
    assert not Job.objects.due().exists()


def exported(client, report, kind):
    content = b"".join(
        client.get(f"/admin/poems/reports/{report}/?export={kind}").streaming_content
    )
    if kind == "csv":
        return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
    sheet = openpyxl.load_workbook(io.BytesIO(content)).active
    assert all(cell.data_type != "f" for row in sheet for cell in row)
    return [[cell.value for cell in row] for row in sheet]


def test_reports_keep_readers_and_model_apart_and_formulas_as_text(log_in):
    editor, page = log_in("Editors"), make_poem("rain", title="=1+1", slug="sum")
    give_table(page, {"rain": ["snow", "hail"]}, [0.0, 0.0, -50.0])
    for choices in "1222":
        save_remix(page, choices)
    for report in ("scoring", "choices"):
        assert "=1+1" in editor.get(f"/admin/poems/reports/{report}/").text
        assert exported(editor, report, "xlsx")[1][0] == "=1+1"
        assert exported(editor, report, "csv")[1][0] == "'=1+1"
    assert exported(editor, "scoring", "csv")[1][3] == "Done"
    assert [row[4:] for row in exported(editor, "choices", "xlsx")[1:]] == [
        ["rain", "the poet’s word", 0, 0, 50],
        ["snow", "the model’s proposal", 1, 25, 50],
        ["hail", "the model’s proposal", 3, 75, 0],
    ]


@pytest.mark.parametrize(
    "report", ["poems/reports/scoring", "reports/site-history", "reports/aging-pages"]
)
def test_a_spreadsheet_holds_a_title_with_a_control_character(site, admin_client, report):
    make_poem(title="=Ke\x08tt\uffffle", slug="kettle")
    content = admin_client.get(f"/admin/{report}/?export=xlsx").getvalue()
    sheet = openpyxl.load_workbook(io.BytesIO(content)).active
    assert "=Ke tt le" in [cell.value for row in sheet for cell in row]
    assert b"'=Ke" in admin_client.get(f"/admin/{report}/?export=csv").getvalue()


@pytest.mark.parametrize("who", ["visitor", "no group", "elsewhere"])
def test_nothing_is_shown_or_done_without_the_right_to_edit_the_poem(log_in, client, who):
    page = make_poem(title="Secret")
    give_table(page)
    save_remix(page, "1.0.0")
    GroupPagePermission.objects.create(
        group=Group.objects.create(name="elsewhere"),
        page=Page.objects.get(slug="about"),
        permission_type="change",
    )
    client = client if who == "visitor" else log_in(who)
    own = [reverse(f"poems_admin:{name}", args=[page.pk]) for name in ("menus", "scoring")]
    reports = [
        f"/admin/poems/reports/{name}/{rest}"
        for name in ("scoring", "choices")
        for rest in ("", "results/", "?export=csv")
    ]
    for address in [*own, *reports, IMPORT]:
        assert not re.search(b'Secret|sings|type="file"', client.get(address).getvalue()), address
    for action in ("veto", "pin", "budget", "share", "approve", "publish"):
        act(client, page, action, word="rain", option="snow", start=4, budget="full")
    client.post(own[1], {"action": "retry"})
    client.post(
        reverse("wagtail_bulk_action", args=["wagtailcore", "page", "rescore"]) + f"?id={page.pk}"
    )
    assert (
        client.post(IMPORT, {"documents": SimpleUploadedFile("a.txt", b"Ash")}).status_code == 302
    )
    assert not Import.objects.exists()
    assert [
        each.count() for each in (Withdrawal.objects, ProofLink.objects, Job.objects.due())
    ] == [0, 0, 0]
    assert page.revisions.count() == PoemIndexPage.objects.get().numchild == 1


def test_a_revision_opens_after_its_poet_is_deleted(log_in):
    page = edit(make_poem(poet="The Wrong Poet"), contributors=[])
    PoetPage.objects.get().delete()
    oldest = page.revisions.earliest("id")
    assert oldest.as_object().attribution == ""
    assert (
        log_in("Editors")
        .get(reverse("wagtailadmin_pages:revisions_revert", args=[page.pk, oldest.pk]))
        .status_code
        == 200
    )
