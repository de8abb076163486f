"""The JavaScript that needs no page, run under Node."""

import json
import shutil
import subprocess
from itertools import product

import pytest

from tests import corpus
from tests.pages import MENUS, invented_table
from tests.vectors import (
    DRAWS,
    THREE_MENUS,
    TIED,
    WITHDRAWN,
    assert_fits,
    document_of,
    fractions,
    on_every_table,
)

MODULES = (corpus.ROOT / "poems" / "static" / "poems").as_uri()
TEXT = "😀 The kettle cools,\n\nrain calls."
DOCUMENT = {"text": TEXT, "table": "0123456789ab", "passages": [invented_table(TEXT, MENUS)]}

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")


def node(expression, given):
    script = f"""
        import * as arithmetic from "{MODULES}/arithmetic.js";
        import {{ readAddress }} from "{MODULES}/address.js";
        import {{ Remix }} from "{MODULES}/remix.js";
        import {{ fates }} from "{MODULES}/sampler.js";
        import {{ descendants, growTree }} from "{MODULES}/tree_layout.js";
        import {{ percent }} from "{MODULES}/wording.js";
        import {{ createHash }} from "node:crypto";
        let drawn = 0;
        const random = () => createHash("sha256").update(`seed ${{drawn++}}`).digest().readUInt32BE() / 2 ** 32;
        const given = {json.dumps(given)};
        console.log(JSON.stringify({expression}));
    """
    result = subprocess.run(
        ["node", "--input-type=module"], input=script, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def on_table(expression, vectors):
    """Evaluate `expression` with `table` read from a remix document, as a page reads it."""
    given = {**vectors, "document": document_of(vectors)}
    return node(f"((table) => {expression})(new Remix(given.document).passage)", given)


@on_every_table
def test_menus(vectors):
    expression = """given.menus.map(({selection, menu, temperature, top_p}) => {
        const shares = arithmetic.menuShares(table, selection, menu, temperature);
        return [shares, arithmetic.visibleOptions(shares, top_p, selection[menu])];
    })"""
    for case, (shares, visible) in zip(
        vectors["menus"], on_table(expression, vectors), strict=True
    ):
        assert (shares, visible) == (pytest.approx(case["shares"], abs=1e-6), case["visible"])


@on_every_table
def test_shifts(vectors):
    expression = """given.shifts.map(({from, to, temperature}) => given.shape.map((_, menu) =>
        arithmetic.totalVariation(...[from, to].map((end) => arithmetic.menuShares(table, end, menu, temperature)))))"""
    for case, distances in zip(vectors["shifts"], on_table(expression, vectors), strict=True):
        assert distances == pytest.approx(case["total_variation"], abs=1e-6)


@on_every_table
def test_sampling(vectors):
    expression = f"""given.sampling.map(({{temperature, top_p}}) => {{
        const counts = given.scores.map(() => 0);
        const sample = arithmetic.sampler(table, temperature, top_p);
        for (let n = 0; n < {DRAWS}; n += 1) counts[arithmetic.cellOf(given.shape, sample(random))] += 1;
        return counts;
    }})"""
    for case, counts in zip(vectors["sampling"], on_table(expression, vectors), strict=True):
        assert_fits(counts, case["probabilities"])


def test_the_goodness_of_fit_test_can_fail():
    one, other = (case["probabilities"] for case in WITHDRAWN["sampling"][:2])
    with pytest.raises(AssertionError):
        assert_fits([round(DRAWS * each) for each in one], other)


def test_the_lowest_and_highest_random_numbers_never_draw_a_withdrawn_option():
    table = {"shape": [4], "scores": [None, -1, -2, None]}
    expression = "[0, 1 - 2 ** -53].map((roll) => arithmetic.sampler(table, 1, 1)(() => roll))"
    assert on_table(expression, table) == [[1], [2]]


@pytest.mark.parametrize(
    ("shares", "top_p", "kept"),
    [
        ([0.1, 0.3, 0.3, 0.3], 0.6, [1, 2]),
        ([0.7, 0.1, 0.1, 0.1], 0.8, [0, 1]),  # In floating point, 0.7 + 0.1 is less than 0.8.
        ([0.2, 0.8], 0.001, [1]),
        ([1, 0], 1, [0, 1]),
    ],
)
def test_top_p_breaks_ties_by_option_order_and_stops_on_reaching_p(shares, top_p, kept):
    assert node("arithmetic.nucleus(...given)", [shares, top_p]) == kept


def test_equal_scores_share_a_rank_and_withdrawn_readings_come_last():
    expression = """given.scores.map((_, cell) =>
        arithmetic.rank(table, arithmetic.selectionOf(table.shape, cell)))"""
    assert on_table(expression, WITHDRAWN) == [4, 4, 7, 3, 1, 2, 7, 4]


@pytest.mark.parametrize(
    ("table", "selection"), [(WITHDRAWN, [1, 0]), (THREE_MENUS, [1, 2, 1]), (TIED, [0, 0])]
)
def test_the_likeliest_reading_is_the_first_with_the_highest_score(table, selection):
    assert on_table("arithmetic.likeliest(table)", table) == selection


def test_the_grid_normalises_two_menus_together_and_holds_the_third():
    first, second = on_table("arithmetic.gridShares(table, [0, 1, 0], 2, 0, 0.5)", THREE_MENUS)
    assert first + second == pytest.approx(fractions(3**2, 9**2, 4**2, 10**2))


def test_shares_are_written_as_the_server_writes_them():
    from poems.rendering.wording import percent

    shares = [0, 0.00099, 0.001, 0.5, 0.9996, 1]
    expected = ["<0.1%", "<0.1%", "0.1%", "50.0%", ">99.9%", "100.0%"]
    assert node("given.map(percent)", shares) == list(map(percent, shares)) == expected


def test_offsets_count_code_points_and_lines_skip_blanks():
    positions = node(
        "new Remix(given).positions.map((each) => [each.published, each.line])", DOCUMENT
    )
    assert positions == [["cools", 1], ["rain", 2], ["calls", 2]]


def test_a_damaged_address_shows_no_other_words():
    damaged = ["1.0", "1.0.0.0", "9.0.0", "1..0", "x.0.0", "01.0.0", "1x.0.0", "-1.0.0", "%"]
    fragments = [f"#remix=0123456789ab-{figures}&t=0&p=NaN" for figures in damaged]
    expression = "given.fragments.map((each) => readAddress(each, new Remix(given)))"
    for read in node(expression, {**DOCUMENT, "fragments": fragments}):
        assert (read["choices"], read["temperature"], read["topP"]) == ([0, 0, 0], 1, 1)
        assert "damaged" in read["problem"]


def test_the_tree_counts_samples_and_keeps_a_marked_path_that_none_took():
    expression = (
        "descendants(growTree(given, [[0, 0]])).map(({path, count}) => [path.join(''), count])"
    )
    assert node(expression, [[1, 2], [1, 0], [1, 2]]) == [
        ["0", 0],
        ["00", 0],
        ["1", 3],
        ["10", 1],
        ["12", 2],
    ]


def test_the_sampler_cuts_what_transformers_would(tiny):
    import torch
    from transformers import TemperatureLogitsWarper, TopKLogitsWarper, TopPLogitsWarper

    from scoring.stall_map.figures import TEMPERATURES
    from tests.reference import plain_rows
    from tests.scoring.engine.stall_map.test_mapper import sections

    tokens = sections("The rain is falling on the hill", tiny.pair())[0].tokens["draft"]
    rows = plain_rows(tiny.load().recipe, [token.id for token in tokens])
    cases, expected = [], []
    for token, row in zip(tokens, rows, strict=False):
        told = {**token._asdict(), "leading": [{"log": log} for _, log, _ in token.leading]}
        for (step, temperature), k, p in product(
            enumerate(TEMPERATURES), (0, 1, 4, 10), (0.1, 0.6, 0.95, 1)
        ):
            scores = TemperatureLogitsWarper(temperature)(None, row[None])
            scores = TopKLogitsWarper(k)(None, scores) if k else scores
            kept = (TopPLogitsWarper(p)(None, scores) if p < 1 else scores)[0].isfinite()
            cases.append([told, {"step": step, "temperature": temperature, "topK": k, "topP": p}])
            expected.append(
                kept[torch.cat([row.topk(10).indices, torch.tensor([token.id])])].tolist()
            )
    found = node(
        """given.map(([token, settings]) => fates(token, {...settings, topK: settings.topK || Infinity}))
            .map(({leading, own}) => [...leading, own].map(({cut}) => !cut))""",
        cases,
    )
    assert found == expected
    assert {each[-1] for each in found} == {True, False}
