"""An editor, a real worker with a real model, and a reader."""

from playwright.sync_api import expect

from tests.browser.editor import log_in, publish
from tests.browser.reader import Reader, as_percentages, implied
from tests.word_files import manuscript

POEM = "    late frost\non the garden gate"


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
        assert as_percentages(reader.shares(1)) == implied(document, selection, 1)
        before = as_percentages(reader.shares(1))

        reader.choose(0, 2)
        selection[0] = 2
        assert reader.words[0] == menus[0]["options"][2]["text"]
        assert before != as_percentages(reader.shares(1)) == implied(document, selection, 1)
        reader.press("Restore")
        assert reader("#poem-text .line").all_text_contents() == POEM.split("\n")


def test_an_editor_imports_a_manuscript_and_steers_and_a_reader_sees_it(
    new_tab, installation, small_model_name, tmp_path
):
    (tmp_path / "issue.docx").write_bytes(
        manuscript({"Forst": "the *frost* and I", "Thaw": "by The Poet\n\nit drips"})
    )
    with installation.using(small_model_name).serve("--no-samples") as server:
        editor = new_tab()
        log_in(editor, server.address)
        editor.get_by_role("link", name="Import poems").click()
        editor.locator("[type=file]").set_input_files(tmp_path / "issue.docx")
        editor.get_by_role("button", name="Preview").click()
        editor.get_by_label("Title", exact=True).fill("Frost")
        editor.get_by_role("button", name="Next piece").click()
        expect(editor.get_by_label("Poet", exact=True)).to_have_value("The Poet")
        editor.get_by_label("On: a language model").check()
        editor.get_by_role("button", name="Import and publish").click()

        editor.get_by_role("link", name="Frost", exact=True).click()
        editor.get_by_role("button", name="Toggle scoring").click()
        state = editor.locator('[data-part="label"]')
        expect(state).to_have_text("Done", timeout=120_000)
        vetoed, kept, *_ = (
            each["text"]
            for each in server.remix("/poems/frost/")["passages"][0]["menus"][0]["options"][1:]
        )
        expect(editor.locator('[data-part="menus"]')).to_contain_text(f"{vetoed}, {kept}")
        editor.locator(".scoring-panel").get_by_role("link", name="Review the menus").click()
        editor.get_by_role("button", name=f"Veto {vetoed} for frost").click()

        reader = Reader(new_tab())
        reader.tab.goto(f"{server.address}/poems/frost/#remix")
        menu = reader.menu(0)
        assert ([word for word, _, _ in menu][:2], len(menu)) == (["frost", kept], 4)
        assert abs(sum(float(share.strip("<>%")) for _, _, share in menu) - 100) < 0.4

        editor.locator(".steering__poem label", has_text="and").click()
        editor.get_by_role("button", name="Pin open").click()
        editor.get_by_role("button", name="Publish the draft").click()
        expect(editor.locator(".steering__menu")).to_have_count(2, timeout=120_000)
        expect(state).to_have_text("Done", timeout=120_000)
        reader.tab.reload()
        assert reader.words == ["frost", "and"]
        words = [word for word, _, _ in reader.menu(0)]
        assert (len(words), vetoed in words) == (5, False)
        reader.menu(1)
        assert "The editor chose to open this word" in reader.notes
