from playwright.sync_api import expect
from wagtail.models import PageViewRestriction

from poems.models import Witness
from tests.browser.reader import Reader, implied
from tests.pages import edit, give_table
from tests.static_site import serving


def test_the_address_holds_the_selection_and_back_works(reader, new_tab):
    reader.choose(0, 1)
    reader.choose(1, 2)
    friend = Reader(new_tab())
    friend.tab.goto(reader.tab.url)
    assert friend.words == ["sings", "night", "calls"]
    reader.tab.go_back()
    expect(reader.word(1)).to_have_text("rain")
    reader.tab.go_forward()
    expect(reader.word(1)).to_have_text("night")


def test_a_link_for_an_earlier_text_says_so_and_keeps_its_word(reader, poem):
    reader.choose(0, 1)
    poem = edit(poem, published_text=f"And {poem.published_text}")
    reader.tab.reload()
    expect(reader("#link-notice")).to_contain_text("has to wait")
    give_table(poem)
    reader.tab.reload()
    expect(reader("#link-notice")).to_contain_text("has been edited since")
    assert reader.words == ["sings", "rain", "calls"]


def test_share_gives_a_page_from_which_the_remix_goes_on(reader, poem):
    assert reader.share().endswith(f"{poem.url}#remix")
    reader.choose(2, 1)
    reader.press("Share")
    reader.press("Share")
    reader("#shared a").click()
    expect(reader(".chosen")).to_have_text("comes")
    assert poem.reader_selections.count() == 1
    reader.tab.get_by_role("link", name="Remix it yourself").click()
    expect(reader("#poem-text .open.chosen")).to_have_text("comes")


def test_print_gives_a_clean_sheet(reader, poem, live_server):
    reader.choose(2, 2)
    reader.open_desk()
    reader.tab.evaluate("() => { window.print = () => { window.printed = true; }; }")
    reader.press("Print")
    assert reader.tab.evaluate("window.printed")
    reader.tab.emulate_media(media="print")
    assert " ".join(reader("body").inner_text().split()) == (
        "A READER’S REMIX, AFTER Kettle The Poet The kettle cools beside the door, and rain is "
        "walking down the hill. Nobody knocks. YOUR SELECTIONS Line 3 knocks for calls the model’s "
        f"proposal Source: {live_server.url}{poem.url}"
    )


def test_a_reading_outlasts_the_skip_link_and_another_view(reader, poem):
    edit(poem, witnesses=[Witness(siglum="A", transcription=poem.text)])
    reader.tab.reload()
    reader.choose(0, 1)
    address = reader.tab.url
    reader(".skip").press("Enter")
    expect(reader.tab).to_have_url(address)
    reader.open_desk()
    reader("#desk").get_by_role("link", name="Variorum").click()
    reader(".views").get_by_role("link", name="Poem").click()
    expect(reader("#poem-text .chosen")).to_have_text("sings")


def test_a_link_outlasts_the_password_form(reader, poem):
    reader.choose(0, 1)
    PageViewRestriction.objects.create(page=poem, restriction_type="password", password="sesame")
    reader.tab.reload()
    reader.tab.get_by_label("Password").fill("sesame")
    reader.press("Open")
    expect(reader("#poem-text .chosen")).to_have_text("sings")
    expect(reader("#embed-code")).to_have_count(0)


def test_notes_print_only_with_one_s_own_saved_remix(reader, poem, new_tab):
    addresses = []
    stranger = Reader(new_tab())
    stranger.tab.goto(reader.tab.url)
    for option, each in enumerate([reader, stranger], 1):
        each.choose(0, option)
        addresses.append(each.share())
    reader.unfold("exercise")
    reader("#note-notice").fill("A private thought")
    for address, count in zip(addresses, [1, 0], strict=True):
        reader.tab.goto(address)
        expect(reader("#print")).to_be_visible()
        expect(reader("#printed-notes p")).to_have_count(count)


def test_two_tabs_add_to_the_same_notes(reader):
    other = Reader(reader.tab.context.new_page())
    other.tab.goto(reader.tab.url)
    for each, field in ((reader, "#note-notice"), (other, "#note-reflect")):
        each.unfold("exercise")
        each(field).fill(f"Written in {field}")
    reader.tab.reload()
    for each in (reader, other):
        expect(each("#printed-notes p")).to_have_text(
            ["Written in #note-notice", "Written in #note-reflect"]
        )


def test_the_download_works_offline(reader, poem, new_tab, tmp_path):
    reader.choose(2, 1)
    reader.open_desk()
    with reader.tab.expect_download() as download:
        reader.tab.get_by_role("link", name="Download").click()
    download.value.save_as(tmp_path / download.value.suggested_filename)
    offline = Reader(new_tab(offline=True))
    offline.tab.goto((tmp_path / "kettle.html").as_uri())
    expect(offline("#poem-text .chosen")).to_have_text("comes")
    offline.press("Restore")
    offline.choose(0, 2)
    assert offline.shares(1) == implied(poem.current_proposal.document, [2, 0, 0], 1)
    expect(offline("#poem-text .chosen")).to_have_css("text-decoration-line", "underline")


def test_the_embed_code_works_on_another_site(reader, new_tab, tmp_path):
    reader.choose(2, 1)
    with serving(tmp_path) as address:
        (tmp_path / "index.html").write_text(reader("#embed-code").input_value())
        tab = new_tab()
        tab.goto(address)
        frame = tab.frame_locator("iframe")
        frame.locator("#poem-text .underlined").first.click()
        frame.locator('[data-option="1"]').click()
        expect(frame.locator("#poem-text .chosen")).to_have_text(["sings", "comes"])
