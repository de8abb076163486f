import re

import pytest
from playwright.sync_api import expect

from tests.corpus import ROOT
from tests.pages import give_table, make_collection, make_poem, save_remix

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
FULL_MENUS = dict.fromkeys(
    ["kettle", "cools", "rain", "hill", "calls"], ("incomprehensibility", "ox", "snow", "smoke")
)

needs_axe = pytest.mark.skipif(not AXE.exists(), reason="axe-core is not installed; run `npm ci`")


def problems(reader):
    reader.tab.evaluate(AXE.read_text())
    found = reader.tab.evaluate("rules => axe.run({runOnly: rules})", RULES)["violations"]
    overflow = reader.tab.evaluate("document.documentElement.scrollWidth - innerWidth")
    return [(each["id"], node["html"]) for each in found for node in each["nodes"]] + [
        "overflow"
    ] * (overflow > 0)


@needs_axe
@pytest.mark.parametrize(
    ("scheme", "width"), [("light", 320), ("dark", 320), ("light", 1280), ("dark", 1280)]
)
def test_remix_mode_has_no_violation_or_overflow(visit, scheme, width):
    page = make_poem(poet="The Poet", epigraph="Slowly", note="A note", dedication="for you")
    give_table(page, FULL_MENUS)
    reader = visit(page.url, width=width, color_scheme=scheme)
    assert problems(reader) == []
    reader.press("Remix Mode")
    reader.choose(1, 1)
    reader.word(2).click()
    assert problems(reader) == []
    reader.tab.keyboard.press("Escape")
    reader.unfold_all()
    # The toolbar floats over whatever is scrolled under it, so the whole page is put in view.
    reader.tab.set_viewport_size({"width": width, "height": 6000})
    assert problems(reader) == []


@needs_axe
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_other_page_has_none_and_loads_nothing_from_elsewhere(
    visit, poem, scheme, live_server
):
    long = make_poem("x" * 300 + "\n" + " " * 120 + "far", title="Y" * 100)
    shelf = make_collection("Shelf", [long, poem])
    saved = save_remix(poem, "1.1.1").get_absolute_url()
    # Tall, because an embed's toolbar floats over whatever is scrolled under it.
    reader = visit("/", width=320, height=2000, color_scheme=scheme)
    requests = []
    reader.tab.on("request", lambda request: requests.append(request.url))
    sections = [
        "/",
        "/poems/",
        "/poets/",
        "/poets/the-poet/",
        "/collections/",
        "/about/",
        "/search/?q=rain",
        "/none/",
    ]
    for path in [*sections, shelf.url, long.url, poem.url, f"{poem.url}embed/", saved]:
        reader.tab.goto(live_server.url + path)
        assert problems(reader) == [], path
    assert all(url.startswith(live_server.url) for url in requests)


def test_a_screen_reader_reads_the_poem_straight_through(visit, poem):
    reader = visit(poem.url)
    reader("#line-numbers").check()
    assert reader("#poem-text").aria_snapshot().splitlines() == [
        "- paragraph:",
        "  - text: The kettle cools beside the door, and",
        "  - emphasis: rain",
        "  - text: is walking down the hill.",
        "- paragraph: Nobody calls.",
    ]
    reader.press("Remix Mode")
    reader.choose(2, 1)
    assert reader("#poem-text").aria_snapshot().splitlines()[-3:] == [
        "  - text: Nobody",
        '  - button "comes"',
        "  - text: .",
    ]
    expect(reader.word(2)).to_have_accessible_description(re.compile("in place of “calls”"))
