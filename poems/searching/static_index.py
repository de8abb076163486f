"""An index as files, for `static/poems/search/` to read where there is no server.

It lists the places of each word, so a phrase is found without fetching any page. The words are
divided among files by their stems, and a query fetches one file for each of its own.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from poems.searching import matching, quoting, words
from poems.searching.matching import Searchable
from poems.searching.words import EDGE

_PLACES_A_FILE = 20_000


def index_files(pages: Iterable[tuple[int, str, Searchable]]) -> dict[str, Any]:
    """From each page's id, group and words, newest first, to the JSON of each file, by name."""
    places: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    listed, count = [], 0
    for pk, group, searchable in pages:
        # The titles' words come first, so their edges say where each title starts and ends.
        edges = [at for at, word in enumerate(searchable.title_words) if word == EDGE]
        listed.append((pk, group, edges))
        for at, word in enumerate(searchable.words):
            if word != EDGE:
                places[word][pk].append(at)
                count += 1
    # A power of two, so that a new poem seldom moves every word to another file.
    shards: list[dict[str, Any]] = [{} for _ in range(1 << (count // _PLACES_A_FILE).bit_length())]
    for word, found in sorted(places.items()):
        stem = words.stem(word)
        shards[_hash(stem) % len(shards)].setdefault(stem, {})[word] = found
    rules = {
        **words.rules(),
        "quoted": matching.QUOTED.pattern,
        "mostCharacters": matching.MAX_CHARACTERS,
        "mostTerms": matching.MAX_TERMS,
        "length": quoting.LENGTH,
        "lead": quoting.LEAD,
    }
    return {
        "index.json": {"rules": rules, "pages": listed, "shards": len(shards)},
        **{f"words/{number}.json": shard for number, shard in enumerate(shards)},
    }


def _hash(stem: str) -> int:
    value = 0
    for letter in stem:
        value = (31 * value + ord(letter)) % 65521
    return value
