"""An import publishes only what its old site still shows, in the admin and by the command."""

from io import StringIO

import pytest
from django.core.management import call_command

from poems.actions.importing import run_import
from poems.models import EssayPage, PoemPage
from tests.book_files import post, wordpress_export
from tests.poems.admin.test_import import Preview
from tests.poems.formats.reading import zipped

STILL_LIVE = "is live here"


@pytest.fixture
def moderator(log_in, monkeypatch):
    monkeypatch.setattr(run_import, "REST", 0)
    return log_in("Moderators")


@pytest.fixture
def command(site, tmp_path):
    def run(files, *options):
        for name, data in files.items():
            (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        said = StringIO()
        paths = (str(tmp_path / name) for name in files)
        call_command("import_poems", *paths, *options, stdout=said, stderr=said)
        return said.getvalue()

    return run


@pytest.fixture(params=["admin", "command"])
def bring_in(request, moderator, command):
    """Imports some files, and returns what the editor is told at the end."""
    if request.param == "admin":
        return lambda files, how="publish": Preview(moderator, files).finish(how)
    return lambda files, how="publish": command(files, *["--publish"] * (how == "publish"))


def export(text="low\nhigh", title="Tides", category="Poetry", **fields):
    return wordpress_export(post(1, title, text, category, **fields), post(2, "Ash", "grey\nbark"))


def live():
    return sorted(each.title for kind in (PoemPage, EssayPage) for each in kind.objects.live())


OLD = {"old.xml": export()}


def test_a_post_made_private_since_it_was_imported_is_not_published(bring_in):
    bring_in(OLD, "drafts")
    said = bring_in({"new.xml": export(status="private")})
    assert live() == ["Ash"]
    assert "so it stays a draft" in said
    assert STILL_LIVE not in said


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (export(), export(status="private")),
        (export(), export("ebb\nflow", "Renamed", status="draft")),
        (export(), export(status="trash")),
        (export(), export("", status="draft")),
        (export(category="Essays"), export("It ebbs.", category="Essays", post_password="x")),
    ],
    ids=["private", "rewritten", "in the bin", "emptied", "essay"],
)
def test_the_command_says_that_a_private_posts_page_is_live(command, old, new):
    command({"old.xml": old}, "--publish")
    assert f"“Tides” (tides) {STILL_LIVE}" in command({"new.xml": new})
    assert live() == ["Ash", "Tides"]


def test_the_preview_and_the_result_say_that_a_private_posts_page_is_live(moderator, command):
    command(OLD, "--publish")
    preview = Preview(moderator, {"new.xml": export(status="private")})
    for text in (preview.page.text, preview.finish()):
        assert f"“Tides” (tides) {STILL_LIVE}" in text


@pytest.mark.parametrize(
    "files",
    [
        OLD | {"new.xml": export(post_password="x")},
        {"new.xml": export("ebb\nflow", "Ebb", status="trash")} | OLD,
    ],
    ids=["newer last", "newer first"],
)
def test_a_post_that_one_export_of_an_upload_hides_is_not_published(bring_in, files):
    bring_in(files)
    assert live() == ["Ash"]


def test_a_jekyll_post_that_went_back_to_the_drafts_is_not_published(bring_in):
    old, new = (
        zipped({"_config.yml": "", path: f"---\ntitle: Tides\n---\nlow\n{word}"})
        for path, word in (("_posts/2020-02-02-tides.md", "high"), ("_drafts/tides.md", "ebb"))
    )
    assert "Another file" in bring_in({"old.zip": old, "new.zip": new})
    assert live() == []


def test_a_post_made_public_since_is_published(bring_in):
    bring_in({"old.xml": export(status="private")})
    bring_in({"new.xml": export()})
    assert live() == ["Ash", "Tides"]


def test_a_draft_copy_does_not_hold_back_the_public_post_of_its_own_export(bring_in):
    copy = post(2, "Ash", "a\nb", status="draft").replace("2019/03/ash/", "?p=2")
    files = {"a.xml": wordpress_export(post(1, "Ash", "a\nb"), copy)}
    assert STILL_LIVE not in bring_in(files) + bring_in(files)
    assert live() == ["Ash"]


def test_a_page_that_a_post_was_joined_to_stays_a_draft_once_that_is_private(moderator, bring_in):
    Preview(moderator, OLD).show("Ash").do("join").finish("drafts")
    new = wordpress_export(
        post(1, "Tides", "low\nhigh"), post(2, "Ash", "grey\nbark", status="private")
    )
    bring_in({"new.xml": new})
    assert live() == []


TYPES = {
    "a.xml": wordpress_export(
        post(1, "Tides", "low\nhigh", post_type="work"),
        post(2, "From Jo", "my\npoem", post_type="sent_in"),
        post(3, "Ash", "grey\nbark"),
    )
}


def test_the_command_imports_an_unknown_type_only_by_its_name(command):
    said = command(TYPES, "--publish", "--poems", "poetry")
    assert live() == ["Ash"]
    assert "“work”" in said
    assert "From Jo" not in said
    command(TYPES, "--publish", "--poems", "work", "--poems", "poetry")
    assert live() == ["Ash", "Tides"]


def test_ticking_an_unknown_type_takes_its_posts_back(moderator):
    preview = Preview(moderator, TYPES).do("poems-in Poetry").do("poems-in Work")
    assert [
        each.poems for each in preview.page.context["outline"].categories if each.name == "work"
    ] == [0]
    assert len(preview.do("poems-in work").do("undo").poems) == 1
    preview.do("poems-in work").finish()
    assert live() == ["Ash", "Tides"]
