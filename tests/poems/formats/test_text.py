import unicodedata

import pytest

from poems.formats.decoding import decode
from poems.formats.imported import ImportedPoem
from tests.poems.formats.reading import poems_in, problem_with

FILE = "Café Rain\nby The Poet\n\n    It’s “late”—\n\tand the café\n\nshuts.\n"
POEM = ImportedPoem("Café Rain", "The Poet", "    It’s “late”—\n\tand the café\n\nshuts.")


def read(text, **options):
    (poem,) = poems_in("some-name.txt", text, **options)
    return poem


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_every_ordinary_way_of_saving_gives_the_same_poem(encoding, line_end):
    assert read(FILE.replace("\n", line_end).encode(encoding)) == POEM


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_mac_roman_gives_the_same_poem(line_end):
    assert read(FILE.replace("\n", line_end).encode("mac_roman")) == POEM


@pytest.mark.parametrize(
    ("encoding", "verse"),
    [
        ("cp1250", "Gdzie jesteś, kiedy pada śnieg?\nŁąka śpi, a żuraw już odleciał."),
        ("cp1250", "Gdzie jesteś"),
        ("cp1254", "Yağmur ışığı söndürdü,\nkuşlar dağın ardında şimdi."),
        ("cp1251", "Снег идёт над тихой рекой,\nи в окне горит свеча."),
        ("cp1251", "Я вас любил, любовь ещё"),
    ],
)
def test_polish_turkish_and_russian_windows_text_keeps_its_letters(encoding, verse):
    assert read(verse.replace("\n", "\r\n").encode(encoding)).text == verse


def test_the_first_accent_may_come_late_in_a_long_file():
    text = "rain\n" * 50_000 + "café"
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    "typed",
    [
        unicodedata.normalize("NFD", FILE),
        "\n\n" + FILE + "\n\n\x1a",
        FILE.replace("\nby", "\n\n\nBy"),
        "      " + FILE.replace("by", "   by"),
    ],
)
def test_every_ordinary_way_of_typing_gives_the_same_poem(typed):
    assert read(typed) == POEM


@pytest.mark.parametrize(
    ("text", "title", "body"),
    [
        ("Rain falls,\nsnow too", "Rain falls", "Rain falls,\nsnow too"),
        ("Rain", "Rain", "Rain"),
        ("Rain falls,\n\nsnow too", "Rain falls", "Rain falls,\n\nsnow too"),
        (
            "word " * 30 + "\n\nend",
            ("word " * 16).strip() + "…",
            ("word " * 30).strip() + "\n\nend",
        ),
    ],
)
def test_an_untitled_poem_keeps_its_first_line_and_goes_by_it(text, title, body):
    assert read(text) == ImportedPoem(title, "", body, "first-line")


@pytest.mark.parametrize(
    "line", ["By the river", "by the river", "By Monday it was gone", "By candlelight"]
)
def test_a_first_line_that_starts_with_by_is_no_poet(line):
    assert read(f"Shore\n\n{line}\n\nwe sat").text == f"{line}\n\nwe sat"


@pytest.mark.parametrize(
    "line", ["by sam sax", "By Walter de la Mare", "BY H.D.", "by A language model"]
)
def test_bylines(line):
    assert read(f"Shore\n{line}\n\nwe sat").poet == line[3:]


def test_body_only_takes_the_file_whole():
    assert read("Rain\n\nfalls", body_only=True) == ImportedPoem(
        "some-name", "", "Rain\n\nfalls", "editor"
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "no poem in it"),
        (b"%PDF-1.7", "a PDF"),
        (bytes(range(256)), "not a text file"),
        (b"{\\rtf1 rain}", "Rich Text"),
        ("café “one”\n".encode() + "é".encode("cp1252"), "mixes encodings at line 2"),
        (b"one\ntw\x07o", "Line 2 holds"),
        (b"a" * 200_001, "limit is 200,000"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_with_the_cause(data, cause):
    assert cause in problem_with("poem.txt", data)
