"""Fuzz the project's own parsers under a cap on time and memory: `python -m tests.fuzz [SECONDS]`.

Inputs are seeded mutations of model-written samples. One in twenty repeats a fragment up to the
size limit, which is what finds quadratic time. Anything but a clear refusal is reported.
"""

import json
import os
import random
import resource
import signal
import sys
import time
import traceback

import django

CAP_SECONDS = 10
CAP_BYTES = 3_000_000_000
LONGEST = 190_000
VERSE = "  The *kettle* [cools / sings] \\* by\n\n# Two\nking-\ndom {del: a {add: b}} {gap} ’tis 雨"
HTML = '<style>.a{font-style:italic}</style><p style="margin-left:2em">a<br><i class="a">b</i></p><pre> c\n</pre><ul><li>d</ul>'
SIGNS = [
    *"*[]{}/\\#<>&\"'\n\t .-:,0\0\ufeff\u0301😀",
    " / ",
    "{del: ",
    "</",
    "<l>",
    "<app>",
    "</app>",
    "null",
    "-1",
    "1e999",
    "[]",
    "{}",
    '""',
    "&#",
    "<!--",
]


class TooSlowError(BaseException):
    pass


def targets():
    from poems.formats.exports import EXPORTS
    from poems.formats.files import Intake
    from poems.formats.html import read_paste
    from poems.loom.formats.files import read_tree
    from poems.rendering.verse import typeset
    from poems.variorum import transcription
    from scoring.composed import check_brackets, find_brackets, unscored_document
    from scoring.markup import parse
    from scoring.selection import parse_choices
    from scoring.stall_map.word_ends import find_segments
    from scoring.text import normalise, validate
    from tests.editions import TEXT, edition_of
    from tests.poems.formats.tei_files import WITNESSES, tei
    from tests.poems.formats.test_tei_export import whole

    def verse(act):
        return lambda text: validate(normalise(text)) or act(normalise(text))

    def witness(text):
        transcription.check(text)
        for kind in ("tei", "text"):
            EXPORTS[kind].write(edition_of(TEXT, text))

    def imported(text):
        Intake().add("a.xml", text.encode(errors="surrogatepass"))

    foreign = '<lg><l xml:id="x" n="1">a <app><lem>b</lem><rdg wit="#A"><del>c</del><witEnd/></rdg><rdg>d</rdg></app> <w>e</w></l><l copyOf="#x"/></lg><app from="#x" loc="1"><lem>a</lem><rdg wit="B">f</rdg></app>'
    node = {
        "id": "a",
        "text": "one",
        "tags": ["note"],
        "chapter_id": "c",
        "meta": {"source": "AI"},
        "children": [{"text": "two", "children": []}],
    }
    looms = [
        {
            "root": node,
            "chapters": {"c": {"id": "c", "root_id": "a", "title": "T"}},
            "selected_node_id": "a",
        },
        {
            "current": "a",
            "nodes": {
                "a": {"text": "x", "parentId": None, "bookmarked": True},
                "b": {"text": "y", "parentId": "a"},
            },
        },
    ]
    brackets = unscored_document("[a / b] [c / d]")
    return {
        "italics": (verse(lambda text: typeset(parse(text))), [VERSE]),
        "brackets": (verse(lambda text: (find_brackets(text), check_brackets(text))), [VERSE]),
        "words": (verse(find_segments), [VERSE]),
        "transcription": (verse(witness), [VERSE, TEXT]),
        "paste": (read_paste, [HTML]),
        "tei": (
            imported,
            [
                EXPORTS["tei"].write(whole()).decode(),
                tei(foreign, WITNESSES, '<!DOCTYPE a [<!ENTITY e "x">]>'),
            ],
        ),
        "loom": (
            lambda text: read_tree(text.encode(errors="surrogatepass")),
            list(map(json.dumps, looms)),
        ),
        "selection": (lambda text: parse_choices(brackets, text.split("\n")), ["0:b\n8:c"]),
    }


def mutated(draw, text):
    for _ in range(draw.randint(1, 4)):
        # Half the cuts fall at the edges of tags and values, so that the text stays well formed.
        edges = [at for at, sign in enumerate(text) if sign in '<"'] if draw.random() < 0.5 else []
        start = draw.choice(edges or range(len(text) + 1))
        later = [at for at in edges if at > start][:8]
        end = draw.choice(later) if later else start + draw.randint(0, 12)
        text = (
            text[:start] + draw.choice(["", draw.choice(SIGNS), text[start:end] * 2]) + text[end:]
        )
    if draw.random() < 0.05:
        part = text[start:end] or draw.choice(SIGNS)
        text = text[:start] + part * ((LONGEST - len(text)) // len(part)) + text[start:]
    return text


def main(seconds):
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from poems.formats.imported import FormatError
    from poems.loom.errors import LoomError
    from scoring.errors import TextError

    def too_slow(*_):
        raise TooSlowError

    parsers, findings = targets(), {}
    signal.signal(signal.SIGVTALRM, too_slow)
    resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
    for name, (parser, samples) in parsers.items():
        draw, count, end = random.Random(0), 0, time.process_time() + seconds
        while time.process_time() < end:
            text, count = mutated(draw, draw.choice(samples)), count + 1
            signal.setitimer(signal.ITIMER_VIRTUAL, CAP_SECONDS)
            try:
                parser(text)
            except (FormatError, LoomError, TextError):
                pass
            except (Exception, TooSlowError) as error:
                place = [
                    each
                    for each in traceback.extract_tb(error.__traceback__)
                    if each.name != "too_slow"
                ][-1]
                middle = text[len(text) // 2 :][:60] if len(text) > 20_000 else text[-700:]
                findings.setdefault(
                    (name, place.filename, place.lineno), f"{error!r} on {middle!r}"
                )
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        print(f"{name}: {count:,} inputs", flush=True)
    for place, finding in findings.items():
        print(*place, finding)
    sys.exit(bool(findings))


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 30)
