import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from poems.loom import shaping
from poems.loom.errors import LoomError
from poems.loom.provenance import authorship_of, runs_of
from poems.loom.runs import HANDS, Run, between
from poems.loom.tree import NOTE, Note, Tree, strung
from scoring.markup import parse
from tests.poems.loom.trees import forked, letters


def written(tree):
    return Counter(each for node in tree.nodes.values() for each in letters(node.text, node.runs))


def readings(tree):
    """Every way from the root, links included, until it ends or has 14 letters."""
    found, met, pending, families = set(), set(), [(tree.root, ())], tree.families()
    for node, before in pending:
        read = (*before, *letters(node.text, node.runs))
        ways = families[node.key] + [tree[link] for link in node.links]
        found |= {read[:length] for length in range(min(len(read), 14) + 1)}
        if len(read) < 14 and (node.key, read) not in met:
            met.add((node.key, read))
            pending += [(way, read) for way in ways]
    return found


def random_edit(draw, tree):
    """A verb, and fields enough for any verb."""
    node, other = draw.choices([tree[key] for key in sorted(tree.nodes)], k=2)
    start, end = sorted(draw.randint(0, len(node.text)) for _ in "ab")
    # Nearly every letter is a new one, so that it can be followed wherever it goes.
    text = "".join(chr(draw.randrange(0x20000, 0x2A000)) for _ in range(draw.randint(1, 5)))
    runs = [{"length": len(text), "by": draw.choice(HANDS)}]
    splice = {"start": start, "end": end, "text": text, "runs": runs}
    return draw.choice("edit edit edit write split split merge merge move link delete".split()), {
        "node": node.key,
        "offset": start,
        "to": other.key,
        "alone": draw.random() < 0.5,
        "edits": [{"node": node.key, "was": node.text, "splices": [splice]}],
    }


def shaped(before, verb, node, offset, to, alone, edits):
    tree = Tree(before.nodes.values(), before.last_key)
    start, end, text, (run,) = edits[0]["splices"][0].values()
    {
        "edit": lambda: shaping.splice(tree, node, start, end, text, (Run(**run),)),
        "write": lambda: shaping.write(tree, shaping.ending_at(tree, node, offset)),
        "split": lambda: shaping.split(tree, node, offset),
        "merge": lambda: shaping.merge(tree, node),
        "move": lambda: shaping.move(tree, node, to),
        "link": lambda: shaping.link(tree, node, to),
        "delete": lambda: shaping.delete(tree, node, alone),
    }[verb]()
    return tree


def test_random_edits_lose_no_text_or_authorship():
    done = Counter()
    for seed in range(40):
        draw, before = random.Random(seed), forked()
        for _ in range(50):
            verb, fields = random_edit(draw, before)
            try:
                after = shaped(before, verb, **fields)
            except LoomError:
                continue
            after.check()
            node, added, removed = before[fields["node"]], [], []
            if verb == "edit":
                start, end, text, (run,) = fields["edits"][0]["splices"][0].values()
                old, new = letters(node.text, node.runs), after[node.key]
                added, removed = letters(text, [Run(**run)]), old[start:end]
                assert letters(new.text, new.runs) == old[:start] + added + old[end:]
            elif verb == "delete":
                gone = [node] if fields["alone"] else before.subtree(node.key)
                removed = [letter for each in gone for letter in letters(each.text, each.runs)]
            elif verb in ("split", "merge", "write"):
                assert readings(after) == readings(before)
            assert written(after) + Counter(removed) == written(before) + Counter(added)
            before = after
            done[verb] += 1
    assert len(done) == 7
    assert min(done.values()) > 40


def test_random_edits_are_stored_as_made_and_can_all_be_undone_and_redone(tab):
    draw, history = random.Random(0), [tab.tree]
    for _ in range(45):
        verb, fields = random_edit(draw, history[-1])
        is_done = tab.send(verb, **fields).status_code == 200
        history.append(tab.tree)
        expected = shaped(history[-2], verb, **fields) if is_done else history[-2]
        assert history[-1].nodes == expected.nodes
    states, steps = [tree.nodes for tree in history], 0
    while tab.send("undo").status_code == 200:
        assert tab.tree.nodes in states
        steps += 1
    assert tab.tree.nodes == states[0]
    assert steps > 20
    for _ in range(steps):
        tab.do("redo")
    assert tab.tree.nodes == states[-1]


def test_a_split_leaves_the_chapter_notes_and_links_at_the_start_and_a_merge_takes_them_back():
    tree = forked()
    tree.update(2, chapter="Ebb", notes=(Note(NOTE, "salt"),), bookmark="here", canonical=True)
    shaping.link(tree, 4, 2)
    whole = dict(tree.nodes)
    head = shaping.split(tree, 2, 4)
    assert (tree[head].chapter, len(tree[head].notes), tree[4].links) == ("Ebb", 1, (head,))
    assert (tree[2].text, tree[2].chapter, tree[2].bookmark) == (" out\n", "", "here")
    assert [node.key for node in tree.families()[1]] == [head, 3]
    shaping.merge(tree, 2)
    assert tree.nodes == whole


def test_a_link_never_changes_ancestry_until_it_is_made_the_primary_edge():
    tree = forked()
    shaping.link(tree, 3, 4)
    shaping.link(tree, 4, 1)
    assert strung(tree.ancestry(4))[0] == "The tide\ngoes out\nand forgets.\n"
    assert tree.is_path([1, 3, 4, 1, 2])
    assert not tree.is_path([1, 4])
    shaping.move(tree, 4, 3)
    assert (tree[4].parent, tree[2].links, tree[3].links) == (3, (4,), ())
    with pytest.raises(LoomError, match="below itself"):
        shaping.move(tree, 3, 4)


def test_a_generated_run_keeps_its_place_among_its_tokens():
    assert between([Run(10, "model", "m", 7, 1, 3)], 4, 6) == (Run(2, "model", "m", 7, 1, 7),)


PIECES = ["*", "\\*", "# ", "\n", "\n\n", " ", "  ", "\t", "\u2028", "e\u0301", "\ufeff", "😀", "."]


@given(st.lists(st.tuples(st.sampled_from(PIECES) | st.just(None), st.booleans()), max_size=25))
def test_a_published_letter_keeps_its_hand_whatever_marks_and_spaces_go(parts):
    """The model writes only “m”, a person only “p”, and either may write the rest."""
    texts = [piece or "pm"[is_model] for piece, is_model in parts]
    runs = [
        Run(len(text), "model" if is_model else "person")
        for text, (_, is_model) in zip(texts, parts, strict=True)
    ]
    typed = "".join(texts)
    record = authorship_of(typed, runs)
    hands = [span["by"] for span in record["spans"] for _ in range(span["start"], span["end"])]
    assert record["text"] == parse(typed).text
    for letter, hand in zip(record["text"], hands, strict=True):
        assert hand == {"m": "model", "p": "person"}.get(letter, hand)
    assert authorship_of(typed, runs_of(typed, record["spans"], "poet"))["text"] == record["text"]


def test_a_headings_letters_are_not_taken_for_the_verses():
    runs = [Run(7, "person"), Run(6, "model", "m"), Run(4, "unknown")]
    assert authorship_of("# rain\n*rain* on \n", runs)["spans"] == [
        {"start": 0, "end": 4, "by": "model", "model": "m"},
        {"start": 4, "end": 7, "by": "unknown"},
    ]
