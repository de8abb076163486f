from django.contrib.auth.models import User
from playwright.sync_api import expect

from poems.models import PoemPage
from tests.browser.editor import log_in
from tests.processes import PASSWORD


def test_an_editor_corrects_a_book_and_imports_it(new_tab, site, live_server, tmp_path):
    User.objects.create_superuser("admin", password=PASSWORD)
    book = tmp_path / "trees.md"
    book.write_text("# Ash\ngrey\nbark\n\nYew\n\ndark\n\n# Elm\ntall\n\n# Oak\nbroad")
    editor = new_tab()
    log_in(editor, live_server.url)
    editor.get_by_role("link", name="Import poems").first.click()
    editor.locator("[type=file]").set_input_files(
        [{"name": f"{n}.txt", "mimeType": "", "buffer": b"a"} for n in range(101)]
    )
    assert "at most 100" in editor.locator("[type=file]").evaluate(
        "input => input.validationMessage"
    )
    editor.locator("[type=file]").set_input_files(book)
    editor.get_by_role("button", name="Preview").click()

    def press(name):
        editor.get_by_role("button", name=name).click()

    title, titles = (
        editor.get_by_label("Title", exact=True),
        editor.locator(".import__list li:visible bdi"),
    )
    title.fill("Rowan")
    editor.get_by_label("Verse", exact=True).focus()
    for key in ("Control+Home", "ArrowDown", "ArrowDown", "ArrowDown"):
        editor.keyboard.press(key)
    press("Start a new poem here")
    expect(titles).to_have_text(["Rowan", "Yew", "Elm", "Oak"])
    editor.keyboard.press("ArrowDown")
    expect(title).to_have_value("Elm")
    press("Leave out")
    expect(editor.locator("#import-said")).to_have_text("“Elm” is left out.")
    press("Left out 1")
    expect(titles).to_have_text(["Elm"])
    editor.get_by_label("Off: no model").check()
    press("Import and publish")
    expect(editor.locator(".import__tally")).to_have_text("3 published")
    assert [each.published_text for each in PoemPage.objects.order_by("id")] == [
        "grey\nbark",
        "dark",
        "broad",
    ]
