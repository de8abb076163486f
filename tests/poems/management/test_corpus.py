"""The commands on many files, and the table of words."""

import csv
import io
import json
from statistics import fmean

import pytest
from django.core.management import CommandError, call_command
from wagtail.models import PageViewRestriction

from poems.models import MapSection, SiteSettings, StallMap
from poems.worker.mapping import map_text
from scoring.engine.core import model
from scoring.engine.core.model import Models
from scoring.engine.stall_map.mapper import Mapper
from tests.pages import make_collection, make_poem
from tests.poems.management.test_commands import command

FIRST_COLUMNS = "line start end text kind draft_surprisal target_surprisal difference acceptance"
TEXTS = {"a.txt": "Cold rain,\n\nthe kettle", "b.txt": "\0", "more/a.txt": "Warm snow falls"}


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.fixture
def folder(tmp_path, settings):
    settings.REMIXCMS_HOME, settings.REMIXCMS_DEVICE = tmp_path / "home", "cpu"
    for name, text in {**TEXTS, "index.tsv": "x", ".hidden.txt": "x"}.items():
        (path := tmp_path / "poems" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return tmp_path / "poems"


def test_a_folder_is_mapped_past_a_bad_file_and_a_stopped_run_goes_on(
    folder, tiny, monkeypatch, capsys
):
    loads, begun = [], []
    load, section_at = model.load_model, Mapper.section_at

    def stopping(mapper, start):
        begun.append(mapper._text)
        if len(begun) == 2:
            raise KeyboardInterrupt
        return (yield from section_at(mapper, start))

    monkeypatch.setattr(model, "load_model", lambda *given: loads.append(1) or load(*given))
    monkeypatch.setattr(Mapper, "section_at", stopping)
    options = ["--model", tiny.folder(), "--draft-model", "none", "--frame", "", "--json"]
    options += ["--csv", folder / "words.csv", "--html", folder / "maps"]
    options += ["--method", folder / "method.txt"]
    with pytest.raises(KeyboardInterrupt):
        command("stall_map", folder, *options)
    with pytest.raises(CommandError, match="1 of 3 files"):
        call_command("stall_map", folder, *map(str, options))
    printed = capsys.readouterr()
    assert (len(loads), begun) == (2, [TEXTS["a.txt"], *[TEXTS["more/a.txt"]] * 2])
    assert f"{folder / 'b.txt'}: " in printed.err
    assert "3 of 3" in printed.err
    assert [each["file"] for each in json.loads(printed.out)] == [
        str(folder / name) for name in ("a.txt", "more/a.txt")
    ]
    rows = [row for row in rows_of((folder / "words.csv").read_bytes()) if row["kind"] == "word"]
    assert [(row["text"], row["line"], bool(row["rank"])) for row in rows[:5]] == [
        ("Cold", "1", False),
        ("rain", "1", True),
        ("the", "2", True),
        ("kettle", "2", True),
        ("Warm", "1", False),
    ]
    assert sorted(each.name for each in (folder / "maps").iterdir()) == ["a (2).html", "a.html"]
    assert (folder / "method.txt").read_text().count("Nothing preceded each text") == 1


def test_a_file_whose_name_is_not_utf_8_is_named(folder):
    with pytest.raises(CommandError, match="not in UTF-8"):
        command("stall_map", folder / "caf\udce9.txt")


def test_many_poems_are_scored_as_each_is_alone(folder, tiny):
    files = [folder / "a.txt", folder / "more" / "a.txt"]
    options = "--model", tiny.folder(), "--draft-model", "none", "--positions", 1, "--json"
    alone = [json.loads(command("score_poem", each, *options)) for each in files]
    assert json.loads(command("score_poem", *files, *options)) == [
        {"file": str(file), **each} for file, each in zip(files, alone, strict=True)
    ]
    with pytest.raises(CommandError, match="would be overwritten"):
        command("score_poem", *files, "--method", files[0])


@pytest.fixture
def mapped(site, tiny):
    def make(text, title, **fields):
        page = make_poem(text, title, **fields)
        list(map_text(text, Models(tiny.load("gpt2"), tiny.load())))
        return page

    return make


def test_a_poems_figures_follow_from_its_download(mapped, client):
    page = mapped("The kettle cools,\n\n  and o’er the half-lit 雨雪 hill—", "=Kettle", date="1899")
    reply = client.get(f"{page.url}stalls/?format=csv")
    rows, summary = rows_of(reply.content), page.stall_map.summary
    assert f"{page.slug}-words.csv" in reply["Content-Disposition"]
    assert list(rows[0])[:9] == FIRST_COLUMNS.split()
    assert [rows[0][name] for name in ("poem", "date", "source", "revision")] == [
        "'=Kettle",
        "1899",
        page.full_url,
        page.stall_map.recipe["target"]["revision"],
    ]
    words = [float(row["target_surprisal"]) for row in rows if row["kind"] == "word"]
    accepted, tokens = (sum(float(row[name]) for row in rows) for name in ("accepted", "tokens"))
    assert (len(words), fmean(words), accepted / tokens) == pytest.approx(
        (summary.words, summary.target, summary.acceptance), abs=1e-4
    )
    assert "Pimentel and Meister" in client.get(f"{page.url}stalls/").text


def test_a_table_of_many_has_only_what_readers_may_have(mapped, client):
    shown, kept = mapped("Cold rain", "Shown"), mapped("Dry land", "Kept", allow_downloads=False)
    hidden = mapped("Warm snow", "Hidden", stall_map_is_public=False)
    refused, private = mapped("Wet sand", "Refused", consent="refused"), mapped("Old ice", "Locked")
    PageViewRestriction.objects.create(page=private, restriction_type="login")
    collection = make_collection("Five", [shown, kept, hidden, refused, private])

    def titles(content):
        return {row["poem"] for row in rows_of(content)}

    assert "format=csv" in client.get(f"{collection.url}stalls/").text
    for address in (f"{collection.url}stalls/?format=csv", "/words.csv"):
        assert titles(client.get(address).content) == {"Shown"}
    assert titles(command("export_words", collection.url).encode()) == {"Shown", "Kept"}
    SiteSettings.objects.update(hold_for_approval=True)
    assert titles(client.get("/words.csv").content) == set()


def test_an_outdated_map_downloads_and_gains_its_figures_when_mapped_again(mapped, client):
    page = mapped("Cold rain", "Old")
    pieces = [each[:6] + [None] * 7 for each in MapSection.objects.get().pieces]
    MapSection.objects.update(pieces=pieces, is_outdated=True)

    def entropy():
        return rows_of(client.get(f"{page.url}stalls/?format=csv").content)[0]["entropy"]

    assert entropy() == ""
    mapped("Cold rain", "Again")
    assert float(entropy()) > 0
    assert StallMap.objects.count() == 1
    assert not MapSection.objects.get().is_outdated
