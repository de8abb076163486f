"""A reader changes any word, keeps the form, and meets menus as they arrive."""

import pytest
from playwright.sync_api import expect

from poems.worker.results import store_proposal
from scoring.document import all_menus
from tests.browser.reader import Reader
from tests.pages import (
    MENUS,
    WORDS,
    feature,
    give_table,
    give_words_so_far,
    invented_document,
    invented_table,
    invented_word_menus,
    make_poem,
)


@pytest.fixture
def poem(site):
    page = make_poem(poet="The Poet")
    table = invented_table(page.text, MENUS)
    table["word_menus"] = invented_word_menus(page.text, WORDS)
    document = invented_document(page, [table])
    for menu in all_menus(document):
        if menu["options"][0]["text"] in ("door", "calls"):
            menu["form"] = menu["options"][0]["keeps"] = menu["options"][1]["keeps"] = ["rhyme"]
    store_proposal(page.scoring_request.key, document)
    return page


def word(reader, text):
    return (
        reader("#poem-text .word")
        .get_by_text(text, exact=True)
        .or_(reader(f'#poem-text .word:text-is("{text}")'))
        .first
    )


def swap(reader, old, new):
    word(reader, old).click()
    reader(f'.option:has(.text:text-is("{new}"))').click()


def chosen(reader):
    return reader("#poem-text .chosen")


def test_any_word_can_be_changed_and_the_link_holds_them_all(reader, new_tab):
    expect(word(reader, "door")).to_have_css("text-decoration-style", "dotted")
    word(reader, "door").click()
    assert reader(".option .share").all_text_contents() == ["66.5%", "24.5%", "9.0%"]
    expect(reader("#menu-notes")).to_contain_text("the rest of the poem as published")
    reader.tab.keyboard.press("Escape")
    for old, new in [("door", "gate"), ("cools", "sings"), ("hill", "stairs")]:
        swap(reader, old, new)
    friend = Reader(new_tab())
    friend.tab.goto(reader.tab.url)
    expect(chosen(friend)).to_have_text(["sings", "gate", "stairs"])
    reader.press("Undo")
    expect(chosen(reader)).to_have_text(["sings", "gate"])
    reader.tab.goto(reader.share())
    reader.tab.get_by_role("link", name="Remix it yourself").click()
    expect(reader("#poem-text .open.chosen")).to_have_text(["sings", "gate"])


def test_a_link_outlasts_a_change_to_another_word_s_menu(reader, poem):
    swap(reader, "cools", "sings")
    swap(reader, "door", "gate")
    give_table(poem, words={**WORDS, "hill": ["lane"]})
    reader.tab.reload()
    expect(chosen(reader)).to_have_text(["sings", "gate"])
    expect(reader("#link-notice")).to_be_hidden()


def test_the_arrow_keys_reach_every_word(reader):
    reader.word(0).focus()
    for key in ["ArrowRight", "Enter", "ArrowDown", "Enter", "ArrowLeft", "ArrowLeft"]:
        reader.tab.keyboard.press(key)
    expect(chosen(reader)).to_have_text("floor")
    expect(word(reader, "kettle")).to_be_focused()


def test_on_a_wide_screen_a_menu_hides_no_line(reader):
    word(reader, "kettle").click()
    door, hill, menu = (
        each.bounding_box()
        for each in (word(reader, "door"), word(reader, "hill"), reader(".menu"))
    )
    assert menu["x"] > max(box["x"] + box["width"] for box in (door, hill))
    assert menu["y"] <= door["y"] < menu["y"] + menu["height"]


def test_keep_the_form_narrows_menus_and_samples(reader):
    reader.open_desk()
    reader.tab.get_by_label("Keep the form").check()
    word(reader, "door").click()
    expect(reader(".option .text")).to_have_text(["door", "floor"])
    reader.tab.keyboard.press("Escape")
    reader.tab.goto(reader.tab.url.split("#")[0] + "#remix&t=5&f=1")
    steps = reader.tab.evaluate("history.length")
    endings = reader.tab.evaluate(
        """Array.from({length: 60}, () => {
            document.querySelector("#sample").click();
            return [...document.querySelectorAll("#poem-text .word")].at(-1).textContent;
        })"""
    )
    assert set(endings) == {"calls", "comes"}
    assert reader.tab.evaluate("history.length") == steps + 1


def test_menus_arrive_without_disturbing_the_reader(visit, site, new_tab):
    page = make_poem()
    give_words_so_far(page, {"rain": MENUS["rain"]}, pending=[*WORDS, "cools", "calls"])
    reader = visit(f"{page.url}#remix")
    expect(reader("#poem-text .open")).to_have_text(["rain"])
    swap(reader, "rain", "smoke")
    early_link = reader.tab.url
    word(reader, "smoke").click()
    give_words_so_far(page, {"rain": MENUS["rain"], **WORDS}, pending=["cools", "calls"])
    expect(reader("#poem-text .open")).to_have_count(4)
    expect(reader(".menu")).to_be_visible()
    reader.tab.keyboard.press("Escape")
    give_table(page, words=WORDS)
    expect(reader("#poem-text .underlined")).to_have_text(["cools", "smoke", "calls"])
    expect(reader("#remix-state")).to_be_empty()
    assert reader.tab.url.endswith("#remix&w=42:smoke")
    reader.press("Undo")
    expect(chosen(reader)).to_have_count(0)
    friend = Reader(new_tab())
    friend.tab.goto(early_link)
    expect(chosen(friend)).to_have_text("smoke")
    expect(friend("#link-notice")).to_be_hidden()


def test_a_link_to_a_word_that_has_gone_says_so(visit, poem):
    table = poem.current_proposal.fingerprint
    reader = visit(f"{poem.url}#remix={table}-1.0.0&w=32:wall&w=8:lamp")
    expect(reader("#link-notice")).to_contain_text("not on offer now")
    expect(chosen(reader)).to_have_text(["lamp", "sings"])


def test_a_link_from_before_an_edit_keeps_the_words_that_are_still_offered(visit, poem):
    reader = visit(f"{poem.url}#remix&w=17:sings&w=34:gate&w=44:unheard")
    expect(reader("#link-notice")).to_contain_text("has been edited since")
    expect(chosen(reader)).to_have_text(["sings", "gate"])


def test_a_first_table_gives_way_to_the_final_one_under_a_reader(visit, site):
    page = make_poem()
    give_words_so_far(page, {}, pending=list(MENUS), first=WORDS)
    reader = visit(f"{page.url}#remix&w=32:gate&w=15:sings")
    expect(reader("#link-notice")).to_contain_text("not on offer yet")
    reader.unfold_all()
    expect(reader("#grid tbody th").first).to_contain_text("kettle")
    expect(reader("#word-tree .paths")).to_contain_text("door")
    reader.press("Share")
    early = reader("#shared a").get_attribute("href")

    give_table(page, words=WORDS)
    expect(chosen(reader)).to_have_text(["sings", "gate"])
    expect(reader("#link-notice")).to_be_hidden()
    expect(reader("#grid tbody th").first).to_contain_text("cools")
    expect(reader("#word-tree .paths")).not_to_contain_text("door")
    reader("#grid tbody button").last.click()
    expect(chosen(reader)).to_have_text(["waits", "gate", "smoke"])
    reader.tab.goto(early)
    expect(reader(".apparatus .selected")).to_have_text(["gate"])


def test_a_link_that_chooses_by_number_outlasts_its_table(visit, poem, client):
    document = client.get(f"{poem.url}remix/").json()
    give_table(poem, WORDS, words={**MENUS, "calls": ["knocks"]})
    for name in (document["table"], document["link"]):
        reader = visit(f"{poem.url}#remix={name}-1.0.2&w=32:gate")
        expect(chosen(reader)).to_have_text(["sings", "gate", "knocks"])
        expect(reader("#link-notice")).to_be_hidden()
    reader = visit(f"{poem.url}#remix={name}-0.3.1")
    expect(chosen(reader)).to_have_text(["smoke"])
    expect(reader("#link-notice")).to_contain_text("not on offer now")


def test_the_home_page_offers_its_poem_as_soon_as_it_can_be_played(visit, site):
    feature(site, page := make_poem())
    reader = visit("/")
    expect(reader(".featured .also")).to_contain_text("Remix Mode has to wait")
    give_words_so_far(page, WORDS)
    reader.tab.get_by_role("link", name="Try other words in it").click()
    expect(reader("#poem-text .open")).to_have_count(3)
