import pytest
from playwright.sync_api import expect

from scoring.engine.core.model import Models
from tests.browser.reader import before_scripts
from tests.browser.test_accessibility import needs_axe, problems
from tests.pages import make_collection, make_poem
from tests.poems.views.test_stall_maps import mapped


@pytest.fixture
def poem(site, tiny):
    return mapped(make_poem(poet="The Poet"), Models(tiny.load("gpt2"), tiny.load()))


@pytest.fixture
def collection(poem, tiny):
    other = mapped(
        make_poem("Cold rain\non a far and a very much wider hill than that", "Rain"),
        Models(tiny.load("gpt2"), tiny.load()),
    )
    return make_collection("Issue", [poem, other])


def colours(reader):
    return reader(".piece").evaluate_all(
        "all => all.map(each => getComputedStyle(each).background)"
    )


def test_a_writer_reads_the_map_and_its_rejected_words_by_keyboard(visit, poem):
    writer = visit(poem.url)
    writer.tab.get_by_role("link", name="Stall map").click()
    keys, by_draft = writer.tab.keyboard, colours(writer)
    writer.tab.get_by_label("Small model").first.focus()
    keys.press("ArrowRight")
    keys.press("ArrowRight")
    expect(writer(".scale:visible")).to_contain_text("the large model foresaw it better")
    assert colours(writer) != by_draft
    expect(writer(".mean:visible")).to_have_count(3)

    for key in ("Tab", "ArrowRight", "ArrowRight"):
        keys.press(key)
    expect(writer("#rejected-word")).to_have_text("cools")
    told = writer.tab.request.get(f"{writer.tab.url}?at={poem.text.index('cools')}").json()[
        "tokens"
    ]["target"]
    expect(writer("#rejected tbody tr:not(.own, .rest)")).to_have_count(
        10 - (told[0]["rank"] <= 10)
    )
    expect(writer("#rejected .own td").first).to_have_text(f"{told[0]['rank']:,}")
    expect(writer("#tokens button")).to_have_count(len(told))
    expect(writer("#rejected .cut")).to_have_count(0)
    writer.tab.get_by_label("Top-k").focus()
    keys.press("Home")
    expect(writer("#rejected tbody tr:not(.cut, .rest)")).to_have_count(1)
    keys.press("Escape")
    expect(writer("#rejected")).to_be_hidden()
    keys.press("End")
    keys.press("ArrowUp")
    assert (
        writer(".piece:focus").evaluate("piece => piece.closest('.row').firstChild.textContent")
        == "2"
    )


def test_a_measure_chosen_before_the_script_came_is_the_panels_too(new_tab, poem, live_server):
    tab = new_tab()
    with before_scripts(tab, f"{live_server.url}{poem.url}stalls/"):
        tab.locator(".measures").get_by_label("Large model").check()
    expect(tab.locator("#models").get_by_label("Large model")).to_be_checked()


def test_a_click_shows_either_models_expectations_and_the_table_has_every_piece(visit, poem):
    writer = visit(f"{poem.url}stalls/")
    writer.press("rain")
    expect(writer("#rejected-word")).to_have_text("rain")
    by_draft = writer("#rejected tbody").inner_text()
    writer.tab.locator("#rejected").get_by_label("Large model").check()
    assert writer("#rejected tbody").inner_text() != by_draft
    writer.unfold("table")
    expect(writer("#table tbody tr")).to_have_count(writer(".piece").count())


def test_maps_stand_side_by_side_and_are_reached_by_keyboard(visit, collection):
    writer = visit(collection.url)
    writer.tab.get_by_role("link", name="Their stall maps side by side").click()
    expect(writer(".columns h2 a")).to_have_text(["Kettle", "Rain"])
    expect(writer(".charts circle")).to_have_count(6)
    first, second = (each.bounding_box() for each in writer(".columns section").all())
    assert first["y"] == second["y"]
    by_draft = colours(writer)
    writer.tab.get_by_label("Small model").first.focus()
    writer.tab.keyboard.press("ArrowRight")
    assert colours(writer) != by_draft
    for key in ("Tab", "Tab", "Enter"):
        writer.tab.keyboard.press(key)
    expect(writer("h1")).to_have_text("Rain")


@needs_axe
@pytest.mark.parametrize(("scheme", "width"), [("light", 320), ("dark", 1280)])
def test_maps_have_no_violation_or_overflow(visit, poem, collection, scheme, width):
    writer = visit(f"{poem.url}stalls/", width=width, color_scheme=scheme)
    writer.unfold("table")
    assert problems(writer) == []
    writer.press("rain")
    expect(writer("#rejected")).to_be_visible()
    writer.tab.set_viewport_size({"width": width, "height": 4000})
    assert problems(writer) == []
    assert problems(visit(f"{collection.url}stalls/", width=width, color_scheme=scheme)) == []
