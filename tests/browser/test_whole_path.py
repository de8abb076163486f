"""An editor, a real worker with a real model, and a reader."""

from playwright.sync_api import expect

from tests.browser.reader import Reader, implied
from tests.processes import PASSWORD

POEM = "    late frost\non the garden gate"


def log_in(tab, address):
    tab.goto(f"{address}/admin/")
    tab.get_by_label("Username").fill("admin")
    tab.get_by_label("Password").fill(PASSWORD)
    tab.get_by_role("button", name="Sign in").click()


def publish(tab):
    tab.get_by_role("button", name="More actions").click()
    tab.get_by_role("button", name="Publish", exact=True).click()
    expect(tab.locator(".messages")).to_contain_text("published")


def test_an_editor_publishes_a_worker_scores_and_a_reader_remixes(
    new_tab, installation, small_model_name
):
    with installation.using(small_model_name).serve("--no-samples") as server:
        editor = new_tab()
        log_in(editor, server.address)
        ((index,),) = installation.query("SELECT page_ptr_id FROM poems_poemindexpage")
        editor.goto(f"{server.address}/admin/pages/{index}/add_subpage/")
        editor.locator("#id_title").press_sequentially("Frost")
        editor.locator("#id_published_text").press_sequentially(POEM)
        publish(editor)

        reader = Reader(new_tab())
        reader.tab.goto(f"{server.address}/poems/frost/")
        document = server.remix("/poems/frost/")
        assert (document["text"], document["recipe"]["model"]) == (POEM, small_model_name)
        reader.tab.reload()
        reader.press("Remix Mode")
        menus = document["passages"][0]["menus"]
        selection = [0] * len(menus)
        assert reader.shares(1) == implied(document, selection, 1)
        before = reader.shares(1)

        reader.choose(0, 2)
        selection[0] = 2
        assert reader.words[0] == menus[0]["options"][2]["text"]
        assert before != reader.shares(1) == implied(document, selection, 1)
        reader.press("Restore")
        assert reader("#poem-text .line").all_text_contents() == POEM.split("\n")
