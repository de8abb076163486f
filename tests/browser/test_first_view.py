"""What a stranger on a phone sees first, and how the page shows what she has done."""

import re

import pytest
from playwright.sync_api import expect

from poems.actions.add_samples import add_samples
from poems.models import PoemPage
from poems.worker.results import store_proposal
from scoring.language.lexicon import lexicon_for
from scoring.language.positions import find_positions
from tests import corpus
from tests.browser.test_every_word import chosen, swap, word
from tests.pages import (
    WORDS,
    give_table,
    invented_document,
    invented_table,
    invented_word_menus,
    make_poem,
    set_site,
)

PHONE = {"width": 360, "height": 640, "has_touch": True, "is_mobile": True}

# Those that nothing covers, and that are inside the window.
IN_SIGHT = """all => all.filter(each => {
    const box = each.getClientRects()[0];
    return box && each.contains(document.elementFromPoint(box.left + box.width / 2, box.bottom - 2));
}).map(each => each.innerText)"""


def open_every_word(page):
    words = [each.word for each in find_positions(page.text, lexicon_for("en"))]
    menus = [invented_table(page.text, {w.text: ["snow", "mist"]}, start=w.start) for w in words]
    *outside, one, other = (each["menus"][0] for each in menus)
    for menu in outside:
        for at, option in enumerate(menu["options"]):
            option["score"] = -float(at)
    table = {"start": 0, "end": len(page.text), "menus": [one, other], "scores": [0, -1, -2] * 3}
    give_table(page, passages=[{**table, "word_menus": outside}])


def test_one_press_shows_every_sample_s_verse_with_few_controls_and_few_words(visit, live_server):
    add_samples()
    reader = visit("/", **PHONE)
    for page in PoemPage.objects.all():
        open_every_word(page)
        reader.tab.goto(live_server.url + page.url)
        assert reader("#remix-switch").evaluate_all(IN_SIGHT) == ["Remix Mode"]
        reader("#remix-switch").tap()
        assert len(reader("#poem-text .open").evaluate_all(IN_SIGHT)) >= 8, page
        expect(reader("#poem-text .open").first).to_have_css("text-decoration-style", "dotted")
        controls = reader(".reading-room :is(a, button, input, select, summary, audio):visible")
        assert controls.count() <= 6, controls.all_inner_texts()
        said = reader("main :is(p, li, h2):not(.stanza, .byline, .names p)").evaluate_all(IN_SIGHT)
        assert 10 < len(" ".join(said).split()) <= 25, said
    assert PoemPage.objects.count() == 6


@pytest.mark.parametrize("at_desk", [False, True])
def test_a_focused_word_is_never_covered(visit, at_desk):
    open_every_word(page := make_poem(corpus.samples()["the-orchard-keeper"]))
    reader = visit(f"{page.url}#remix", width=360, height=400)
    if at_desk:
        reader.open_desk()
    reader("#poem-text .open").first.focus()
    for key in ["ArrowRight"] * 53 + ["Enter", "ArrowDown", "Enter"] + ["ArrowLeft"] * 53:
        reader.tab.keyboard.press(key)
        assert reader(":focus").evaluate_all(IN_SIGHT), key


def test_an_option_is_shown_in_its_line_and_is_no_selection(reader):
    reader.word(0).click()
    reader(".option").last.hover()
    expect(reader(".line").first).to_contain_text("kettle waits beside")
    reader.tab.keyboard.press("ArrowUp")
    expect(reader("#poem-text .tried")).to_have_text("sings")
    expect(reader("#apparatus")).to_be_hidden()
    assert reader.tab.url.endswith("#remix")
    reader.tab.keyboard.press("Escape")
    assert (reader.words[0], reader("#poem-text .tried").count()) == ("cools", 0)


@pytest.mark.parametrize(
    ("scores", "said", "shares"),
    [
        ([0, -1, -2], "Expected: the poet wrote rain", ["66.5%", "24.5%", "9.0%"]),
        ([-2, 0, -2], "Unexpected: the model expected snow", ["10.7%", "78.7%", "10.7%"]),
        ([-9, -40, 0], "Startling: the model expected hail", ["1 in 8,100", "1 in 10¹⁷", ">99.9%"]),
    ],
)
def test_a_menu_says_how_the_poet_s_word_stands(visit, scores, said, shares):
    give_table(page := make_poem("rain"), {"rain": ["snow", "hail"]}, scores)
    reader = visit(f"{page.url}#remix")
    assert reader.shares(0) == shares
    reader.word(0).click()
    expect(reader("#expectation")).to_contain_text(said)
    assert reader(".menu").inner_text().lower().count("proposal") == 1


@pytest.mark.parametrize(("motion", "pulses"), [("no-preference", 1), ("reduce", 0)])
def test_a_shifted_word_draws_the_eye_unless_motion_is_unwanted(visit, motion, pulses):
    give_table(page := make_poem("ash elm"), {"ash": ["yew"], "elm": ["fir"]}, [0, 0, 0, -3])
    reader = visit(f"{page.url}#remix", reduced_motion=motion)
    reader.word(0).click()
    count = "row => { row.click(); return document.getAnimations().length; }"
    assert reader(".option").last.evaluate(count) == pulses


def test_a_sample_keeps_what_was_chosen_outside_the_table(visit):
    give_table(page := make_poem(), words=WORDS)
    reader = visit(f"{page.url}#remix")
    swap(reader, "door", "gate")
    for _ in range(4):
        reader.press("Sample a Reading")
        expect(word(reader, "gate")).to_have_class(re.compile("chosen"))


def test_keeping_the_form_governs_the_grid_and_the_likeliest_reading(visit):
    page = make_poem("ash elm door")
    table = invented_table(page.text, {"ash": ["yew"], "elm": ["fir", "pine"]}, [0, 1, 9, 0, 2, 0])
    table["word_menus"] = invented_word_menus(page.text, {"door": ["gate"]})
    for menu in table["menus"]:
        menu["form"] = ["rhyme", "metre"]
        for option in menu["options"]:
            option["keeps"] = ["metre"] if option["text"] == "pine" else ["rhyme", "metre"]
    store_proposal(page.scoring_request.key, invented_document(page, [table]))
    reader = visit(f"{page.url}#remix")
    reader.word(1).click()
    expect(reader(".option .marks")).to_have_text(["", "keeps the rhyme", ""])
    reader.tab.keyboard.press("Escape")
    reader.open_desk()
    expect(reader("#grid tbody button")).to_have_count(6)
    reader.tab.get_by_label("Keep the form").check()
    expect(reader("#grid tbody button")).to_have_count(4)
    expect(reader("#grid-note")).to_contain_text("hides cells holding 99.9%")
    reader.press("Show the model’s likeliest")
    expect(chosen(reader)).to_have_text(["yew", "fir"])


def test_share_opens_the_share_sheet_or_else_copies_the_link(visit, poem):
    reader = visit(
        f"{poem.url}#remix&w=15:sings", permissions=["clipboard-read", "clipboard-write"]
    )
    link = reader.share()
    assert "/r/" in link
    assert reader.tab.evaluate("navigator.clipboard.readText()") == link
    reader.tab.evaluate("navigator.share = async (data) => { window.sent = data; }; null")
    reader.press("Share")
    expect(reader("#shared")).to_contain_text("Shared")
    assert reader.tab.evaluate("sent") == {"title": "A reader’s remix, after “Kettle”", "url": link}
    assert poem.reader_selections.count() == 1


def test_a_link_says_that_proposals_await_approval(visit, poem):
    set_site(hold_for_approval=True)
    reader = visit(f"{poem.url}#remix&w=15:sings")
    expect(reader("#link-notice")).to_contain_text("await an editor’s approval")
