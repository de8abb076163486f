"""The workshop's JavaScript that needs no page, run under Node."""

import json
import random
import shutil
import subprocess
from contextlib import suppress
from itertools import islice

import pytest

from poems.loom.errors import LoomError
from poems.loom.runs import Run
from tests import corpus
from tests.poems.loom.test_shaping import random_edit, shaped
from tests.poems.loom.trees import forked, letters

MODULES = (corpus.ROOT / "poems" / "loom" / "static" / "loom").as_uri()

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")


def node(body, given):
    script = f"""
        import * as runs from "{MODULES}/runs.js";
        import {{ merge }} from "{MODULES}/merging.js";
        import {{ Trail }} from "{MODULES}/trail.js";
        import {{ Tree, nodeOf }} from "{MODULES}/tree.js";
        const given = {json.dumps(given)};
        console.log(JSON.stringify((() => {{ {body} }})()));
    """
    result = subprocess.run(
        ["node", "--input-type=module"], input=script, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_any_input_changes_only_the_letters_that_were_selected():
    """With few letters, comparing texts would often give the new one to the wrong hand."""
    draw, cases, expected = random.Random(0), [], []
    for _ in range(400):
        texts = ["".join(draw.choices("aa😀😁", k=draw.randint(0, 3))) for _ in range(3)]
        whole, put = "".join(texts), "".join(draw.choices("a😀", k=draw.randint(0, 2)))
        start, end = sorted(draw.randint(0, len(whole)) for _ in "ab")
        cases.append([texts, whole[:start], whole[end:], put, draw.randrange(3)])
        old = letters(whole, [Run(len(whole), "model")])
        expected.append(old[:start] + letters(put, [Run(len(put), "person")]) + old[end:])
    found = node(
        """return given.map(([texts, head, tail, put, current]) => {
            const nodes = texts.map((text) => ({ text, runs: [{ length: runs.size(text), by: "model" }] }));
            const change = runs.difference(texts.join(""), head + put + tail, head.length, tail.length);
            for (const [index, splice] of runs.shared(texts.map(runs.size), { ...change, ...runs.typed(change.text) }, current)) {
                nodes[index] = runs.spliced(nodes[index], splice);
            }
            return runs.strung(nodes);
        });""",
        cases,
    )
    assert [
        letters(each["text"], [Run(**run) for run in each["runs"]]) for each in found
    ] == expected


def test_merged_typing_keeps_every_letter_that_neither_writer_erased():
    draw, cases = random.Random(2), []

    def typing(text, fresh):
        splices = []
        for _ in range(draw.randint(1, 4)):
            start, put = draw.randint(0, len(text)), "".join(islice(fresh, draw.randint(0, 2)))
            end = min(len(text), start + draw.choice([0, 0, 1, 3]))
            splices.append({"start": start, "end": end, "text": put, "runs": []})
            text = text[:start] + put + text[end:]
        return text, splices

    for _ in range(400):
        cases.append([*typing("012345😀", iter("abcdefgh")), *typing("012345😀", iter("ABCDEFGH"))])
    found = node(
        """return given.map(([other, theirs, own, splices]) => {
            const cuts = theirs.map(({ start, end, text }) => [start, end, text.length]);
            const merged = merge(7, cuts, splices, runs.typed(own));
            const places = [...own].map((_, at) => merged?.place(at + 1));
            return merged && [merged.splices.reduce(runs.spliced, runs.typed(other)).text, places];
        });""",
        cases,
    )
    assert 300 < sum(map(bool, found)) < 400
    for (other, _, own, _), (text, places) in (e for e in zip(cases, found, strict=True) if e[1]):
        for one, second in ((own, other), (other, own)):
            kept = [each for each in one if each.isalpha() or each in second]
            assert [each for each in text if each in one] == kept
        assert all(
            text[to - 1] == each for each, to in zip(own, places, strict=True) if each in text
        )


def test_the_path_being_read_stays_a_path_whatever_is_done_to_the_tree():
    draw, trees, verbs = random.Random(1), [forked()], [None]
    while len(trees) < 250:
        verb, fields = random_edit(draw, trees[-1])
        if verb != "delete" or fields["alone"]:
            with suppress(LoomError):
                trees.append(shaped(trees[-1], verb, **fields))
                verbs.append(verb)
    found = node(
        """const tree = new Tree(), trail = new Trail(tree);
        return given.map((records, step) => {
            for (const key of [...tree.nodes.keys()]) tree.set(key, undefined);
            for (const record of records) tree.set(record.key, nodeOf(record));
            trail.mend();
            const mended = [...trail.keys], ways = tree.ways(trail.key);
            if (ways.length && step % 7) trail.follow(ways.at(-1));
            else trail.go(records[step % records.length].key);
            return [mended, [...trail.keys]];
        });""",
        [[each.to_json() for each in tree.nodes.values()] for tree in trees],
    )
    for step, (tree, (mended, moved)) in enumerate(zip(trees, found, strict=True)):
        assert tree.is_path(mended)
        assert tree.is_path(moved)
        if verbs[step] in ("split", "merge"):
            was = "".join(trees[step - 1][key].text for key in found[step - 1][1])
            now = "".join(tree[key].text for key in mended)
            assert now == was or (verbs[step] == "merge" and now.startswith(was))
