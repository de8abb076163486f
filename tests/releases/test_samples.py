"""Sites whose sample poems were stored with no authorship. No stored release has the samples."""

from dataclasses import replace
from importlib import import_module

import pytest
from django.db.migrations.loader import MigrationLoader
from wagtail.actions.copy_page import CopyPageAction

from poems.actions.add_samples import SAMPLES
from poems.actions.import_poem import import_poem
from poems.formats.books.splitting import read_text
from poems.loom.actions.start_loom import start_loom
from poems.loom.tree import Tree
from poems.models import PoemPage
from scoring.authorship import MODEL_BYLINE, all_by_a_model
from tests.pages import edit, make_poem
from tests.poems.loom.trees import Tab, by, stretches

pytestmark = pytest.mark.usefixtures("site")

STEPS = ["poems.migrations.0015_one_shape", "poems.loom.migrations.0004_credit_samples"]


@pytest.fixture(scope="module")
def migrate():
    apps = MigrationLoader(None).project_state().apps

    def run():
        for name in STEPS:
            import_module(name).credit_samples(apps, None)

    return run


def old_sample(name):
    sample = read_text((SAMPLES / f"{name}.txt").read_text(encoding="utf-8"))
    return import_poem(replace(sample, poet=MODEL_BYLINE), publish=True)


def test_every_revision_and_copy_of_a_sample_gets_its_authorship(migrate):
    edited, italic, other = old_sample("low-water"), old_sample("lost-property"), make_poem()
    edit(edited, title="Ebb", published_text=f"My own line\n{edited.text}")
    copy = CopyPageAction(edited, update_attrs={"slug": "copy"}, copy_revisions=False).execute()
    migrate()
    for page, text in ((edited, edited.text), (copy, edited.text), (italic, italic.text)):
        page = PoemPage.objects.get(pk=page.pk)
        versions = [page, *(revision.as_object() for revision in page.revisions.all())]
        assert [each.authorship for each in versions] == [all_by_a_model(text)] * len(versions)
        assert page.authorship_spans == []
    assert PoemPage.objects.get(pk=other.pk).authorship == {}


def test_a_sample_with_a_kept_word_no_longer_credits_a_person_with_the_rest(migrate):
    page = old_sample("low-water")
    text = page.text.replace("tide", "sea") + "\nMy own line"
    spans = [
        {"start": 0, "end": 4, "by": "person"},
        {"start": 4, "end": 7, "by": "model", "model": "small"},
        {"start": 7, "end": len(text), "by": "person"},
    ]
    edit(page, published_text=text, authorship={"text": text, "spans": spans})
    migrate()
    found = PoemPage.objects.get(pk=page.pk).authorship_spans
    assert [(text[s["start"] : s["end"]], s["by"], s.get("model")) for s in found] == [
        ("The ", "model", None),
        ("sea", "model", "small"),
        (text[7:].removesuffix("My own line"), "model", None),
        ("My own line", "person", None),
    ]


def test_a_stored_loom_gives_a_samples_words_back_and_can_still_undo(migrate, log_in):
    page, client = old_sample("low-water"), log_in("Editors")
    tree, changed = Tree(), page.text.replace("heron", "egret")
    tree.add(
        None, text=f"My own line\n\n{changed}", runs=by("poet", f"My own line\n\n{changed}")[1]
    )
    tab = Tab(client, start_loom(client.user, "Old", tree, source=page))
    tab.do("edit", **tab.typing(1, 0, 0, "the "))
    migrate()
    before, after = changed.split("egret ")
    credited = [
        ("My own line\n\n", "poet"),
        (before, "model"),
        ("egret ", "poet"),
        (after, "model"),
    ]
    assert stretches(tab.tree, 1) == [("the ", "person"), *credited]
    tab.do("undo")
    assert stretches(tab.tree, 1) == credited
