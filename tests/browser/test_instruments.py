import numpy as np
from playwright.sync_api import expect

from poems.rendering.wording import percent
from scoring.arithmetic import shares
from tests.browser.reader import implied, scores_of
from tests.pages import give_table, make_poem


def words_at(poem, selection):
    menus = poem.current_proposal.document["passages"][0]["menus"]
    return [menu["options"][at]["text"] for menu, at in zip(menus, selection, strict=True)]


def test_temperature_reweights_the_menus(reader, poem):
    reader.open_desk()
    reader("#temperature").fill("2.5")
    assert reader.shares(1) == implied(poem.current_proposal.document, [0, 0, 0], 1, 2.5)
    reader.press("Set both to 1")
    assert reader.shares(1) == implied(poem.current_proposal.document, [0, 0, 0], 1)


def test_top_p_hides_options_says_so_and_keeps_the_poets_word_out_of_samples(visit):
    page = make_poem("rain")
    give_table(page, {"rain": ["snow", "hail", "mist"]}, np.log([0.05, 0.6, 0.2, 0.15]).tolist())
    reader = visit(page.url + "#remix")
    reader.choose(0, 3)
    reader.open_desk()
    reader("#top-p").fill("0.5")
    assert [(word, share) for word, _, share in reader.menu(0)] == [
        ("rain", "5.0%"),
        ("snow", "60.0%"),
        ("mist", "15.0%"),
    ]
    assert "hides 1 option holding 20.0%" in reader.notes
    for _ in range(5):
        reader.press("Sample a Reading")
        assert reader.words == ["snow"]


def test_ranks_joint_shares_and_the_likeliest_reading(reader, poem):
    scores = scores_of(poem.current_proposal.document)
    best = np.unravel_index(scores.argmax(), scores.shape)
    reader.choose(1, 2)
    reader.open_desk()
    expected = [
        figure
        for cell in [(0, 2, 0), (0, 0, 0), best]
        for figure in (str(1 + (scores > scores[cell]).sum()), percent(shares(scores)[cell]))
    ]
    expect(reader("#standing td")).to_have_text(expected)
    reader.press("Show the model’s likeliest")
    assert reader.words == words_at(poem, best)


def test_the_word_tree(reader, poem):
    def branches():
        # A ribbon's thickness is the stroke of its outline that runs straight down.
        script = """all => all.map(flow => {
            const [, top, bottom] = /(\\S+)H[^V]*V([^H]+)H/.exec(flow.getAttribute("d"));
            return [flow.dataset.path, +flow.dataset.count, bottom - top];
        })"""
        return reader(".flow").evaluate_all(script)

    reader.open_desk()
    expect(reader("#word-tree")).to_contain_text("The branches are not drafts")
    expect(reader(".trace.published")).to_have_attribute("data-path", "0.0.0")
    drawn = branches()
    for depth in range(3):
        assert sum(count for path, count, _ in drawn if path.count(".") == depth) == 300
    assert len({round(height / count, 3) for _, count, height in drawn if count}) == 1

    path = max((each for each in drawn if each[0].count(".") == 2), key=lambda each: each[1])[0]
    flow = reader(f'.flow[data-path="{path}"]')
    flow.scroll_into_view_if_needed()
    spot = flow.evaluate("""flow => {
        const [, x, y] = /H([^V]*)V([^H]+)H/.exec(flow.getAttribute("d"));
        return new DOMPoint(x - 2, y - flow.dataset.count * 0.45).matrixTransform(flow.getScreenCTM()).toJSON();
    }""")
    reader.tab.mouse.click(spot["x"], spot["y"])
    assert reader.words == words_at(poem, map(int, path.split(".")))
    expect(reader(".trace.current")).to_have_attribute("data-path", path)
    assert branches() == drawn
    reader.press("Resample")
    assert branches() != drawn
    listed = reader(".paths button").nth(2)
    listed.click()
    assert listed.text_content().startswith(" · ".join(reader.words))


def test_the_grid_sets_joint_shares_beside_the_rows_own(reader, poem):
    document = poem.current_proposal.document
    reader.choose(0, 1)
    reader.open_desk()
    reader("#grid-rows").select_option("calls, line 3")
    expect(reader("#grid tbody button")).to_have_text(
        [percent(each) for each in shares(scores_of(document)[1].T).flat]
    )
    reader("#grid tbody tr:nth-child(3) button").nth(1).click()
    assert reader.words == ["sings", "snow", "knocks"]
    expect(reader("#grid tfoot td")).to_have_text(implied(document, [1, 1, 2], 1))


def test_the_exercises_notes_stay_in_the_browser_and_print(reader):
    reader.unfold("exercise")
    reader("#note-notice").fill("It <b>slows</b> the room.")
    reader.choose(0, 1)
    reader("#note-change").fill("Now someone is home.")
    reader.press("Bring back the poet’s words")
    assert reader.words[0] == "cools"
    reader.tab.reload()
    expect(reader("#note-change")).to_have_value("Now someone is home.")
    reader.tab.emulate_media(media="print")
    printed = reader("#printed-notes").inner_text()
    assert "It <b>slows</b> the room." in printed
    assert "“sings” (the model’s proposal) for “cools” in line 1" in printed


def test_the_method_is_filled_from_the_recipe(reader):
    reader.unfold("method")
    for said in [
        "invented/model",
        "Write a poem.",
        "float32",
        "title was left out",
        "opening words",
        "scoring highest",
    ]:
        expect(reader("#method")).to_contain_text(said)
