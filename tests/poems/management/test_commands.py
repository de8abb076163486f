import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from poems.models import Job, PoemPage, PoetPage
from tests.pages import edit
from tests.reference import largest_error


def command(*arguments):
    out = StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=StringIO())
    return out.getvalue()


@pytest.fixture
def file(tmp_path):
    def write(text, name="poem.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def tiny_default(settings, tiny):
    settings.REMIXCMS_MODEL = settings.REMIXCMS_DRAFT_MODEL = tiny.folder()
    settings.REMIXCMS_DEVICE = "cpu"


def test_import_publishes_and_reports(site, file, client):
    (result,) = json.loads(
        command("import_poems", file("Ash\nby The Poet\n\n  grey"), "--publish", "--json")
    )
    expected = {
        "title": "Ash",
        "poet": "The Poet",
        "text": "  grey",
        "url": "/poems/ash/",
        "witnesses": {},
    }
    assert expected.items() <= result.items()
    assert "The Poet" in client.get("/poems/ash/").text
    assert Job.objects.due().count() == 1


def test_import_makes_drafts_unless_told_to_publish(site, file):
    command("import_poems", file("Ash\nby The Poet\n\ngrey"))
    assert (PoemPage.objects.get().live, PoetPage.objects.get().live) == (False, False)


def test_importing_twice_makes_no_duplicate_even_after_an_edit(site, file):
    path = file("Ash\n\ngrey")
    command("import_poems", path, path, "--publish")
    edit(PoemPage.objects.get(), title="Ashes", published_text="greyer")
    assert "already there" in command("import_poems", path)
    assert PoemPage.objects.count() == 1


def test_poems_with_one_title_get_their_own_addresses(site, file):
    paths = [
        file(f"{title}\n\n{n}", f"{n}.txt")
        for n, title in enumerate(["Song", "Song", "???", "春曉"])
    ]
    urls = [result["url"] for result in json.loads(command("import_poems", *paths, "--json"))]
    assert urls == ["/poems/song/", "/poems/song-1/", "/poems/poem/", "/poems/%E6%98%A5%E6%9B%89/"]


def test_a_dry_run_makes_nothing(site, file):
    assert "would be made" in command(
        "import_poems", file("Ash\nby The Poet\n\ngrey"), "--dry-run", "--publish"
    )
    assert [model.objects.count() for model in (PoemPage, PoetPage, Job)] == [0, 0, 0]


def test_a_bad_file_is_named_and_does_not_stop_the_rest(site, file, tmp_path):
    with pytest.raises(
        CommandError, match=r"(?s)empty\.txt: There is no poem.*absent\.txt: It cannot be opened"
    ):
        command("import_poems", file("", "empty.txt"), tmp_path / "absent.txt", file("Ash\n\ngrey"))
    assert PoemPage.objects.get().title == "Ash"


def test_score_poem_needs_no_database(tiny_default, file):
    document = json.loads(
        command("score_poem", file("Cold *rain*\r\n  falls\r\n"), "--positions", 2, "--json")
    )
    assert document["text"] == "Cold rain\n  falls"
    assert len(document["passages"][0]["menus"]) == 2
    assert largest_error(document) < 0.005


def test_score_poem_takes_given_menus(tiny_default, file):
    menus = file('[{"start": 5, "end": 9, "alternatives": ["wood smoke"]}]', "menus.json")
    lines = command("score_poem", file("Cold rain"), "--menus", menus).splitlines()
    assert [(line.split()[0], line.split()[-1]) for line in lines[-2:]] == [
        ("rain", "published"),
        ("wood", "given"),
    ]


@pytest.mark.parametrize(
    ("text", "arguments", "cause"),
    [
        ("", [], "no poem"),
        ("rain", ["--positions", 6], "from 1 to 5"),
        ("rain", ["--language", "xx"], "no word list"),
    ],
)
def test_score_poem_refuses_bad_input(tiny_default, file, text, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        command("score_poem", file(text), *arguments)


def test_score_poem_refuses_menus_that_are_not_json(file):
    with pytest.raises(CommandError, match=r"menus\.json: It is not valid JSON"):
        command("score_poem", file("rain"), "--menus", file("[{", "menus.json"))


def test_a_site_is_imported_from_its_folder_with_the_chosen_categories_as_poems(
    site, tmp_path, client
):
    posts = tmp_path / "blog" / "_posts"
    posts.mkdir(parents=True)
    for name, category in (("tides", "work"), ("mud", "poetry")):
        front = f"---\ntitle: {name}\ncategory: {category}\n---\n"
        (posts / f"2019-03-05-{name}.md").write_text(front + "low\nhigh")
    with pytest.raises(CommandError, match="The categories are: poetry, work"):
        command("import_poems", posts.parent, "--poems", "wrok")
    options = "--poems", "Work", "--collection", "Blog", "--publish", "--json"
    results = json.loads(command("import_poems", posts.parent, *options))
    assert [(each["url"], each["kind"]) for each in results] == [
        ("/essays/mud/", "essay"),
        ("/poems/tides/", "poem"),
    ]
    assert client.get("/work/2019/03/05/tides.html").url == "/poems/tides/"
    assert "/poems/tides/" in client.get("/collections/blog/").text
