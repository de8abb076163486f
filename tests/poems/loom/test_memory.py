import pytest
from hypothesis import given
from hypothesis import strategies as st

from poems.loom.errors import LoomError
from poems.loom.memory import asking, continuing
from poems.loom.tree import MEMORY, Note

BRIEF = "Write a poem."


def count(text):
    return -(-len(text) // 4)


def test_a_memory_is_prompted_if_it_is_pinned_or_its_key_is_near():
    memories = [
        Note(MEMORY, "It is winter."),
        Note(MEMORY, "Ada keeps bees.", ("ada",)),
        Note(MEMORY, "The mill burnt.", ("old mill",)),
        Note(MEMORY, "The cat is grey.", ("cat",)),
        Note(MEMORY, "Tom is gone.", ("Tom",)),
    ]
    text = "Tom left.\n" + "and so on\n" * 70 + "Ada’s cattle pass the Old\nMill"
    prompt = continuing(BRIEF, text, memories, 500, count)
    assert [each.text in prompt.request for each in memories] == [True, True, True, False, False]
    assert (prompt.reply, prompt.omitted, prompt.recalled) == (text, 0, 0)


def test_a_path_past_the_context_recalls_the_passages_that_bear_on_its_end():
    stanzas = [f"the day goes by\nand the day is number {number}" for number in range(200)]
    stanzas[20] = "the heron hid a key\nunder the weir"
    text = "\n\n".join([*stanzas, "the heron came back to the weir"])
    prompt = continuing(BRIEF, text, [], 128, count)
    assert stanzas[20] in prompt.request
    assert text[prompt.omitted :] == prompt.reply
    assert text[prompt.omitted - 1] == "\n"


@given(
    st.text("ab \n", max_size=30), st.integers(0, 200), st.integers(0, 600), st.integers(60, 300)
)
def test_a_prompt_fits_its_room_and_keeps_the_paths_end(piece, times, remembered, room):
    text, memories = piece * times, [Note(MEMORY, "m" * remembered)] * 3
    prompt = continuing(BRIEF, text, memories, room, count)
    assert count(prompt.request) + count(prompt.reply) <= room
    assert text.endswith(prompt.reply)
    assert len(prompt.reply) >= min(len(text), 20)
    assert prompt.remembered + prompt.crowded_out == 3
    assert count(asking("Sum up: {text}", text, room, count).request) <= room


def test_a_tools_slot_takes_text_as_text():
    assert asking("{x} {text}!", "{text} {0}", 99, count).request == "{x} {text} {0}!"
    with pytest.raises(LoomError, match="Shorten it"):
        asking("x" * 900, "", 99, count)
