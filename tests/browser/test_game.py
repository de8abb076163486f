"""Which word did the poet write?"""

import pytest
from playwright.sync_api import expect

from tests import corpus
from tests.browser.test_accessibility import needs_axe, problems
from tests.browser.test_first_view import IN_SIGHT, PHONE, open_every_word
from tests.pages import give_table, make_poem
from tests.static_site import serving

TEXT = "The kettle cools,\nand *rain* is on the hill.\nNobody calls. Rain again."
OPTIONS = {"cools": ["sings", "waits"], "rain": ["snow", "night"], "calls": ["comes", "knocks"]}


@pytest.fixture
def poem(site):
    page = make_poem(TEXT, title="Rain", poet="The Poet", dedication="for the rain", slug="evening")
    give_table(page, OPTIONS, [4.0 * (cell // 9 == 1) - cell % 9 for cell in range(27)])
    return page


def test_the_game_is_played_without_the_server_and_ends_on_the_poem(visit, poem):
    reader = visit(f"{poem.url}guess/", **PHONE)
    reader.tab.wait_for_load_state("networkidle")
    reader.tab.context.set_offline(True)
    hidden = reader("body").aria_snapshot().lower()
    assert ("rain" in hidden, "calls" in hidden, "gap 2 again" in hidden) == (False, False, True)
    for guess, said in [
        ("waits", "You chose waits, the model’s proposal. Surprising: the model expected sings"),
        ("rain", "You found it. Expected"),
        ("calls", "You found it"),
    ]:
        reader.tab.get_by_role("button", name=guess).tap()
        reader(".guesses button").first.tap(force=True)
        expect(reader("#answer")).to_contain_text(said)
        reader("#next").tap()
    expect(reader("#tally")).to_have_text(
        "You found 2 of the poet’s 3 words. The model would have found 2."
    )
    expect(reader("#as-published .line")).to_have_text(poem.text.split("\n"))
    expect(reader("h1:visible")).to_have_text("Rain")
    expect(reader("#as-published")).to_contain_text("for the rain")
    assert reader.tab.context.cookies() == []
    reader.tab.context.set_offline(False)
    reader.tab.get_by_role("link", name="Remix this poem").click()
    expect(reader("#toolbar")).to_be_visible()


def test_the_options_are_shuffled(visit, poem):
    reader, firsts = visit(f"{poem.url}guess/"), set()
    for _ in range(40):
        firsts.add(reader(".guesses button").first.inner_text())
        if len(firsts) > 1:
            break
        reader.tab.reload()
    assert len(firsts) > 1


@needs_axe
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_by_keyboard_each_gap_is_in_sight_and_nothing_is_violated(visit, scheme):
    open_every_word(page := make_poem(corpus.samples()["the-orchard-keeper"]))
    reader = visit(f"{page.url}guess/", width=320, height=560, color_scheme=scheme)
    assert problems(reader) == []
    reader("#question").focus()
    for number in range(5):
        assert reader(".missing.asked:not(.again)").evaluate_all(IN_SIGHT)
        for key in ("Tab", "Enter"):
            reader.tab.keyboard.press(key)
        assert reader(f'.filled[data-round="{number + 1}"]:not(.again)').evaluate_all(IN_SIGHT)
        assert number or problems(reader) == []
        reader.tab.keyboard.press("Enter")
    expect(reader("#as-published h1")).to_be_focused()
    assert problems(reader) == []


def test_it_works_in_an_embed_on_another_site(poem, live_server, new_tab, tmp_path):
    page = f'<iframe src="{live_server.url}{poem.url}embed/" width="600" height="700"></iframe>'
    (tmp_path / "index.html").write_text(page)
    with serving(tmp_path) as address:
        (tab := new_tab()).goto(address)
        frame = tab.frame_locator("iframe")
        frame.get_by_role("link", name="Guess the words").click()
        for _ in range(3):
            frame.locator(".guesses button").first.click()
            frame.locator("#next").click()
        frame.get_by_role("link", name="Remix this poem").click()
        expect(frame.locator("#poem-text .open")).to_have_count(3)
