import pytest
from django.conf import settings
from django.contrib.auth.models import User
from django.test import Client
from playwright.sync_api import expect

from poems.loom import shaping
from poems.loom.actions.publish import publish_walk
from poems.loom.actions.start_loom import start_loom
from poems.loom.models import Loom
from poems.models import Job, PoemPage
from poems.worker.runner import Runner
from scoring.engine.core.model import Models
from tests.browser.editor import publish
from tests.browser.loom_writer import Writer
from tests.browser.test_accessibility import AXE, RULES, needs_axe, problems
from tests.poems.loom.trees import by, forked, stretches

WHOLE = "The tide\ngoes out\nand forgets.\n"


@pytest.fixture
def user(site):
    return User.objects.create_superuser("writer")


@pytest.fixture
def open_admin(new_tab, live_server, user):
    client = Client()
    client.force_login(user)
    name = settings.SESSION_COOKIE_NAME

    def open_page(path, **options):
        tab = new_tab(**options)
        tab.context.add_cookies(
            [{"name": name, "value": client.cookies[name].value, "url": live_server.url}]
        )
        tab.goto(live_server.url + path)
        return Writer(tab)

    return open_page


@pytest.fixture
def loom(user):
    return start_loom(user, "Tide", forked(), selected=4)


def work(writer, models):
    """Be the worker for the request that the writer has just made."""
    expect(writer(".working")).to_have_count(1)
    runner = Runner("test", models)
    while Job.objects.filter(kind="loom").exists():
        assert runner.run_slice()
    expect(writer(".working")).to_have_count(0)


def test_a_writer_goes_from_a_blank_loom_to_a_poem_with_its_provenance(
    open_admin, visit, small_model
):
    models, opening = Models(small_model, small_model), "The ferry 😀 leaves at dusk,\n"
    writer = open_admin("/admin/looms/new/")
    writer.tab.get_by_label("Title").fill("Ferry")
    writer.press("Start")
    expect(writer.sheet).to_be_focused()
    writer.tab.get_by_text("Sampler").click()
    writer.tab.get_by_label("Seed").fill("7")
    writer.tab.get_by_label("Continuations").fill("2")
    writer.sheet.focus()
    writer.type(opening)

    writer.keys("Control+Enter")
    work(writer, models)
    expect(writer.ways).to_have_count(2)
    loom = Loom.objects.get()
    first, second = loom.tree().families()[1]
    writer.ways.first.click()
    writer.sees(opening + first.text)

    # The second token's leading runner-up, and the model's way on from it.
    kept, passed = loom.growths.get().shoots[0]["tokens"][:2]
    writer.select(opening + kept["text"] + passed["text"])
    writer.keys("ArrowRight")
    expect(writer("#loom-hand")).to_contain_text(f"wrote “{passed['text'].strip()}”")
    writer("#loom-runners button").first.click()
    work(writer, models)
    taken = kept["text"] + passed["others"][0][0]
    writer.sees(opening + taken)
    expect(writer.ways).to_have_count(2)

    writer.type(" and my own words\n")
    writer.press("Join…")
    writer.tab.get_by_label("Search", exact=True).last.fill(second.text)
    writer("#loom-picker .loom-card").click()
    whole = f"{opening}{taken} and my own words\n{second.text}"
    writer.sees(whole)
    expect(writer("#loom-where")).to_contain_text("reached by a link")

    writer.press("Delete")
    expect(writer.sheet).not_to_have_value(whole)
    assert second.key not in loom.tree().nodes
    writer.press("Undo delete")
    expect(writer("[data-do=redo]")).to_have_text("Redo delete")
    writer.tab.get_by_role("tab", name="Find").click()
    writer.tab.get_by_label("Words, or #tag").fill("my own words")
    writer("#loom-found .loom-card").click()
    writer.keys("Alt+3")
    writer.sees(whole)

    writer.press("Publish…")
    writer.press("Make the draft")
    writer.tab.wait_for_url("**/edit/")
    publish(writer.tab)
    page = PoemPage.objects.get(live=True)
    assert [
        (page.text[span["start"] : span["end"]], span["by"]) for span in page.authorship_spans
    ] == [
        (opening, "person"),
        (taken, "model"),
        (" and my own words\n", "person"),
        (second.text.rstrip(), "model"),
    ]
    reader = visit(page.url)
    assert (
        reader("#poem-text .by-model").all_text_contents()
        == f"{taken}\n{second.text}".split("\n")[:-1]
    )
    expect(reader("#authorship")).to_contain_text(small_model.name)
    assert Client().get(page.url + "tei/").text.count('ana="#by-model"') == 2


def test_typing_across_nodes_and_pasting_back_keep_each_hand(open_admin, loom):
    writer = open_admin(loom.get_absolute_url())
    writer.sees(WHOLE)
    writer.select("tide\ngoes")
    writer.type("sea😀 goes")
    writer.select("forgets")
    writer.keys("Control+x", "Control+Home", "Control+v")
    writer.sees("forgetsThe sea😀 goes out\nand .\n")
    writer.select("out")
    writer.keys("ArrowLeft", "o")
    writer.has_saved()
    assert stretches(loom.tree(), 4) == [
        ("forgets", "model"),
        ("The sea😀 goes", "person"),
        (" ", "model"),
        ("o", "person"),
        ("out\nand .\n", "model"),
    ]
    writer.select(" goes")
    writer.keys("ArrowLeft", "Alt+s")
    expect(writer("[data-do=undo]")).to_have_text("Undo split")
    assert loom.tree().root.text == "forgetsThe sea😀"
    assert writer.hand("model") == "forgets out\nand .\n"
    writer.keys("Control+z")
    expect(writer("[data-do=redo]")).to_have_text("Redo split")
    writer.sees("forgetsThe sea😀 goes oout\nand .\n")


def test_typing_that_meets_a_conflict_while_cut_off_is_offered_back(open_admin, loom):
    stale, other = open_admin(loom.get_absolute_url()), open_admin(loom.get_absolute_url())
    stale.sees(WHOLE)
    stale.tab.context.set_offline(True)
    stale.select("forgets")
    stale.type("returns")
    expect(stale("#loom-saved")).to_contain_text("Not saved yet")
    other.sees(WHOLE)
    other.select("forgets")
    other.type("sleeps")
    other.has_saved()
    stale.tab.context.set_offline(False)
    stale.press("Keep it as a branch")
    expect(stale("#loom-place")).to_have_text("2 of 2")
    tree = loom.tree()
    assert [node.text for node in tree.families()[2]] == ["and sleeps.\n", "and returns.\n"]
    assert stretches(tree, 5)[-2:] == [("returns", "person"), (".\n", "model")]


def test_two_tabs_type_into_one_node_in_turn_and_at_once_and_lose_nothing(open_admin, loom):
    one, other = open_admin(loom.get_absolute_url()), open_admin(loom.get_absolute_url())
    for writer in (one, other):
        writer.sees(WHOLE)
        writer.select("forgets")
    one.keys("ArrowRight")
    other.keys("ArrowLeft")
    other.type("then quite ")
    one.sees("The tide\ngoes out\nand then quite forgets.\n")
    one.keys("Backspace")
    one.select("quite")
    other.sees("The tide\ngoes out\nand then quite forget.\n")
    other.keys("Home")
    other.type("😀 ")
    one.sees("The tide\ngoes out\n😀 and then quite forget.\n")
    one.type("we")  # Over its selection, which has moved.

    # At one place and with the same letters, where no comparing of texts could tell whose is whose.
    for writer in (one, other):
        writer.sees("The tide\ngoes out\n😀 and then we forget.\n")
        writer.select("forget")
        writer.keys("ArrowRight")
    words = " aaa all of these are one’s", " aaa and those the other’s."
    for letters in zip(*words, strict=True):
        for writer, letter in zip((one, other), letters, strict=True):
            writer.type(letter)
        one.tab.wait_for_timeout(40)
    for writer in (one, other):
        writer.has_saved()
    text = loom.tree()[4].text
    assert text in [f"😀 and then we forget{a}{b}.\n" for a, b in (words, words[::-1])]
    for writer in (one, other):
        writer.sees(f"The tide\ngoes out\n{text}")
        assert writer.hand("model") == "goes out\nand forget.\n"


def test_a_changed_capital_stays_the_models_and_an_unshared_tab_says_so(open_admin, user):
    loom = start_loom(User.objects.create_user("owner"), "Tide", forked(), selected=4)
    loom.shared_with.add(user)
    writer = open_admin(loom.get_absolute_url())
    writer.sees(WHOLE)
    writer.select("g")
    writer.keys("Backspace")
    writer.has_saved()
    writer.type("G")
    writer.select("forgets")
    writer.type("FORGETS")
    writer.select("out")
    writer.type("off")
    writer.has_saved()
    assert stretches(loom.tree(), 4)[1:] == [
        ("Goes ", "model"),
        ("off", "person"),
        ("\nand FORGETS.\n", "model"),
    ]
    loom.shared_with.clear()
    expect(writer("#loom-saved")).to_contain_text("no longer shared with you")
    expect(writer.sheet).not_to_be_editable()


def test_the_tree_is_worked_by_keyboard_and_pointer_round_a_cycle(open_admin, user):
    tree = forked()
    shaping.link(tree, 4, 2)
    loom = start_loom(user, "Tide", tree)
    writer = open_admin(loom.get_absolute_url())
    writer.press("Visualize")
    shown = writer("#loom-shown")
    writer.keys("ArrowRight", "Space")
    expect(shown).to_have_text("3 of 4 nodes")
    writer.keys("Space", "h")
    expect(shown).to_have_text("2 of 4 nodes")
    writer.keys("ArrowRight", "ArrowRight", "ArrowRight", "Enter")
    writer.sees(WHOLE + "goes out\nand forgets.\n")
    writer.tab.reload()
    writer.sees(WHOLE + "goes out\nand forgets.\n")
    writer.keys("Alt+v", "h", "0")
    expect(shown).to_have_text("4 of 4 nodes")

    # Fitted, the second column is in the middle: drag its lower node onto the upper.
    box = writer("#loom-map").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    writer.tab.mouse.move(x, y + 35)
    writer.tab.mouse.down()
    writer.tab.mouse.move(x, y - 35, steps=3)
    writer.tab.mouse.up()
    expect(writer("[data-do=undo]")).to_have_text("Undo move")
    assert loom.tree()[3].parent == 2


def test_marks_search_and_a_summary_saved_as_memory(open_admin, loom, tiny):
    writer = open_admin(loom.get_absolute_url())
    writer.sees(WHOLE)
    writer.keys("Alt+b")
    writer.tab.get_by_label("Start a chapter").fill("Ebb")
    writer.tab.get_by_label("Tags").fill("#salt, sea")
    writer.press("Save")
    expect(writer("#loom-where")).to_have_text("§ Ebb · #salt · #sea")
    writer.keys("Alt+k")
    expect(writer("#loom-found")).to_contain_text("§ Ebb")
    for query, scope, count in [
        ("#SEA", "all", 1),
        ("out and", "all", 1),
        ("es", "all", 2),
        ("es", "ancestry", 1),
        ("es", "subtree", 0),
    ]:
        writer.tab.get_by_label("Words, or #tag").fill(query)
        writer.tab.get_by_label("Within").select_option(scope)
        expect(writer("#loom-found .loom-card"), f"{query} in {scope}").to_have_count(count)

    writer.tab.get_by_role("tab", name="Tools").click()
    writer.press("Summary")
    work(writer, tiny.pair())
    writer.press("Remember")
    writer("#loom-entry textarea").fill("It is low water.")
    writer.press("Save")
    writer.tab.get_by_role("tab", name="Memory").click()
    expect(writer("#loom-memory-list")).to_contain_text("pinned · first written by llama")
    writer.press("Show the exact prompt")
    work(writer, tiny.pair())
    expect(writer("#loom-prompt-text")).to_contain_text("Keep in mind:\nIt is low water.")


@needs_axe
@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_the_workshop_and_a_walk_have_no_violation_or_overflow(
    open_admin, visit, user, scheme, width
):
    tree = forked()
    for hand in ("poet", "reader", "unknown"):
        shaping.splice(tree, 1, 0, 0, *by(hand, "so "))
    for key in (3, 4):
        tree.update(key, canonical=True)
    loom = start_loom(user, "Tide", tree, selected=2)
    writer = open_admin(loom.get_absolute_url(), width=width, color_scheme=scheme)
    writer.tab.get_by_text("Sampler").click()
    writer.tab.evaluate(AXE.read_text())
    for button in ("Read", "Visualize", "Publish…"):
        writer.press(button)
        found = writer.tab.evaluate("rules => axe.run('#loom', {runOnly: rules})", RULES)[
            "violations"
        ]
        assert [(each["id"], node["html"]) for each in found for node in each["nodes"]] == []
    assert writer("#loom").evaluate("loom => loom.scrollWidth - loom.clientWidth") == 0

    page = publish_walk(loom, user, loom.version, "")
    page.latest_revision.publish()
    reader = visit(page.url, width=width, color_scheme=scheme)
    assert problems(reader) == []
    reader.tab.get_by_role("link", name="goes out").click()
    expect(reader("#poem-text")).to_contain_text("and forgets.")
