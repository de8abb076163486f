import csv
import re

import pytest

from poems.formats.transcriptions import as_left
from scoring.markup import parse
from tests.corpus import CORPUS, needs_corpus
from tests.poems.formats.reading import intake_of, poems_in, problem_with

SAMPLES = CORPUS / "tei" / "samples"
WITNESSES = '<listWit><witness xml:id="A"/><witness xml:id="B"/></listWit>'


def tei(body, header="", prologue=""):
    return (
        f'{prologue}<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt>'
        f"<title>Rain</title></titleStmt><sourceDesc>{header}</sourceDesc></fileDesc></teiHeader>"
        f"<text><body>{body}</body></text></TEI>"
    )


def read(body, header="", **options):
    (poem,) = poems_in("poem.xml", tei(body, header), **options)
    return poem


def texts(poem):
    return {each.siglum: each.transcription for each in poem.about.witnesses}


@needs_corpus
def test_the_samples_import_as_expected():
    with (SAMPLES / "EXPECTED.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert len(rows) == 11
    for row in rows:
        poems = poems_in(row["file"], (SAMPLES / row["file"]).read_bytes())
        lines = [line for poem in poems for line in parse(poem.text).text.split("\n") if line]
        assert len(lines) == int(row["l_outside_rdg"]), row["file"]
        assert len(poems) == (6 if "sulpicia" in row["file"] else 1)
        for poem in poems:
            assert poem.title.startswith(row["title"].strip())
            assert poem.poet == row["author"]
            assert list(texts(poem)) == row["witnesses"].split()


@needs_corpus
def test_without_a_lemma_the_first_witness_is_the_base_unless_another_is_chosen():
    data = (SAMPLES / "vm-dickinson-faith.xml").read_bytes()
    intake = intake_of("faith.xml", data)
    ((_, poem),) = intake.poems
    second = {siglum: as_left(text).split("\n")[1] for siglum, text in texts(poem).items()}
    assert second["a660"] == poem.text.split("\n")[1] == "When Gentlemen can see -"
    assert second["p1891"] == "For gentlemen who see;"
    assert any("a660, the first declared" in remark for remark in intake.remarks)
    (poem,) = poems_in("faith.xml", data, base_witness="p1891")
    assert poem.text.startswith("FAITH is a fine invention\nFor gentlemen who see;")
    assert "no whole witness called x" in intake_of("f.xml", data, base_witness="x").problems[0]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (
            '<lg><l>one</l><l rend="indent">two</l></lg><lg><l rend="indent(2)">three</l></lg>',
            "one\n    two\n\n        three",
        ),
        (
            '<l rend="no-indent">one <hi rend="italic">two</hi> <emph>x</emph>*</l>',
            "one *two x*\\*",
        ),
        ("<l>\n <w>one</w>\n <pc>,</pc>\n <w>two</w><w>more</w></l>", "one, two more"),
        ("<l>\n<w>sea</w>\n<pc>-</pc>\n<w>fog</w>\n<c> </c>\n<w>lifts</w></l>", "sea-fog lifts"),
        ('<l>king<lb break="no"/>\n dom of<lb/>rain ?</l>', "kingdom of rain ?"),
        (
            "<l><choice><sic>teh</sic><corr>the</corr></choice> <choice><reg>love</reg><orig>loue</orig></choice></l>",
            "the loue",
        ),
        ("<l>a <subst>\n<del>b</del>\n<add>c</add></subst> d<note>e</note><!-- f --></l>", "a c d"),
        ("<l>outer <l>inner</l> again</l>", "outer\ninner\nagain"),
        ("<p>one<lb/>two</p><p>Prose.</p><p>three<lb/>four</p>", "one\ntwo\n\nthree\nfour"),
        ("<l>salt &amp; smoke & snow&mdash;&nowhere;<![CDATA[&c]]></l>", "salt & smoke & snow—&c"),
        ('<l xml:id="1">a</l><l xml:id="1"># b</l>', "a\n\\# b"),
        (
            '<div type="part"><head>I</head><l>a</l></div><div type="part"><head>II</head><l>b</l></div>',
            "# I\n\na\n\n# II\n\nb",
        ),
    ],
)
def test_verse_as_people_encode_it(body, text):
    assert read(body).text == text


@pytest.mark.parametrize(
    ("body", "witnesses"),
    [
        ('<l>a <app><lem>b</lem><rdg wit="#A"/></app> c</l>', {"A": "a c", "B": "a b c"}),
        (
            '<l><app><lem>a <app><lem>b</lem><rdg wit="B">x</rdg></app></lem><rdg wit="A">y</rdg></app></l>',
            {"A": "y", "B": "a x"},
        ),
        (
            '<l><app><lem>a</lem><rdgGrp wit="#A"><rdg varSeq="2">c</rdg><rdg varSeq="1">b</rdg></rdgGrp></app></l>',
            {"A": "[b / c]", "B": "a"},
        ),
        (
            '<l>a</l><app><lem><l>b</l><l>c</l></lem><rdg wit="#A"><l>z</l></rdg></app>',
            {"A": "a\nz", "B": "a\nb\nc"},
        ),
        (
            '<l><app><lem>a</lem><rdg wit="#X"><del>b</del><add>c</add></rdg></app></l>',
            {"A": "a", "B": "a", "X": "{del: b}{add: c}"},
        ),
        (
            '<l>a <seg xml:id="s">b</seg> c</l><p><app from="#s"><rdg wit="#B">x</rdg></app></p>',
            {"A": "a b c", "B": "a x c"},
        ),
        (
            '<l>[a / b] <app><lem>c</lem><rdg wit="#A">{gap}</rdg></app></l>',
            {"A": r"\[a \/ b\] \{gap\}", "B": r"\[a \/ b\] c"},
        ),
    ],
)
def test_an_apparatus_as_people_encode_it(body, witnesses):
    assert texts(read(body, WITNESSES)) == witnesses


def test_a_witness_that_breaks_off_is_a_fragment():
    body = '<l>a</l><l>b <app><lem/><rdg wit="#A"><witEnd/></rdg></app>c</l><l>d</l>'
    first, second = read(body, WITNESSES).about.witnesses
    assert (first.transcription, first.extent, second.extent) == ("a\nb {gap}", "1-2", "")


def test_a_reading_without_a_witness_is_a_conjecture_and_never_a_models():
    body = '<l>a</l><l>the <app><lem>hill</lem><rdg resp="#model" source="#gpt">mill</rdg><note>Unlikely.</note></app></l>'
    found = [(each.line, each.lemma, each.kind, each.text) for each in read(body).about.annotations]
    assert found == [(2, "hill", "conjecture", "mill"), (2, "hill", "note", "Unlikely.")]


def test_several_poems_in_a_file_lose_no_line():
    body = (
        '<div type="poem"><head>One</head><l>a</l></div><l>stray</l><lg type="sonnet"><l>b</l></lg>'
    )
    found = [(poem.title, poem.text) for poem in poems_in("p.xml", tei(body))]
    assert found == [("One", "a"), ("Rain 2", "b"), ("Rain 3", "stray")]
    assert len(poems_in("p.xml", tei(body), split=False)) == 1


def test_what_is_not_kept_is_listed():
    body = "<sp><speaker>Rain</speaker><l>a <del>b</del></l><stage>Exit</stage></sp><p>Prose</p>"
    intake = intake_of("p.xml", tei(body))
    assert "speakers’ names (1); stage directions (1); passages of prose (1)" in intake.remarks[0]
    assert intake.poems[0][1].about.annotations[0].text == "Deleted in the source: “b”."


def test_no_external_entity_or_dtd_is_read(tmp_path):
    (secret := tmp_path / "secret").write_text("SECRET")
    (dtd := tmp_path / "own.dtd").write_text('<!ENTITY far "SECRET">')
    doctype = f'<!DOCTYPE TEI SYSTEM "{dtd.as_uri()}" [<!ENTITY x SYSTEM "{secret.as_uri()}"> <!ENTITY near "h&#233;re">]>'
    intake = intake_of("p.xml", tei("<l>&near; &x;&far;</l>", prologue=doctype))
    assert intake.poems[0][1].text == "hére"
    assert "&x;, &far;" in intake.remarks[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1", "iso-8859-2"])
def test_any_declared_encoding_and_line_end(encoding):
    prologue = f'\r\n<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>\r\n'
    data = tei("<l>caf\u00e9\r\n au lait</l>", prologue=prologue).encode(encoding)
    assert poems_in("p.tei", data)[0].text == "café au lait"


LAUGHS = "".join(f'<!ENTITY e{n} "{f"&e{n + 1};" * 10}">' for n in range(8))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (tei("\n\n<l>a</lg>"), "not well-formed XML.*line 3"),
        ("<html><body/></html>", "not TEI"),
        ("", "not well-formed"),
        (tei("<p>Prose alone.</p>"), "no verse"),
        (tei("<l>" + "<hi>" * 150 + "a" + "</hi>" * 150 + "</l>"), "nested more than 120"),
        (tei("<l>&e0;</l>", prologue=f"<!DOCTYPE TEI [{LAUGHS}]>"), "entities refer to each other"),
        (
            tei("<l>a</l>", "".join(f'<witness xml:id="w{n}"/>' for n in range(201))),
            "more than 200 witnesses",
        ),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_with_its_cause(data, message):
    assert re.search(message, problem_with("p.xml", data))
