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
    with (SAMPLES / "EXPECTED.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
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
    body = '<div type="poem"><head>One</head><l>a</l></div><l>stray</l><div type="sonnet"><l>b</l></div>'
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


B_READS = '<lem>cold</lem><rdg wit="#B">warm</rdg>'


@pytest.mark.parametrize(
    "body",
    [
        f'<l n="1">The cold night <app loc="1">{B_READS}</app></l>',
        f'<l n="1">The cold night</l><listApp><app loc="1">{B_READS}</app></listApp>',
        f'<l xml:id="x">The <name>cold</name> night</l><p><app from="#x">{B_READS}</app></p>',
        '<l xml:id="x">The cold<app from="#x"><rdg wit="#B">The warm</rdg></app> night</l>',
        '<l>The <anchor xml:id="x"/>cold<app from="#x"><rdg wit="#B">warm</rdg></app> night</l>',
        '<l>The <app from="#x"><lem xml:id="x">cold</lem><rdg wit="#B">warm</rdg></app> night</l>',
        '<l xml:id="x">The cold night</l><app from="#x"><rdg wit="#B">The warm night</rdg></app>',
        "<l>The <app><lem>cold</lem><wit>A</wit><rdg>warm</rdg><wit>B</wit></app> night</l>",
        '<l>The <app><rdg><app><rdg wit="#A">cold</rdg><rdg wit="#B">warm</rdg></app> night</rdg></app></l>',
        '<l><w>The</w><app><lem><w>cold</w></lem><rdg wit="#B"><w>warm</w></rdg></app><w>night</w></l>',
    ],
)
def test_one_variant_encoded_in_many_ways(body):
    poem = read(body, WITNESSES)
    assert (poem.text, texts(poem)) == (
        "The cold night",
        {"A": "The cold night", "B": "The warm night"},
    )


@pytest.mark.parametrize(
    ("body", "text", "notes"),
    [
        ("<l>one</l><del><l>two</l></del>", "one", [("", "Deleted in the source: “two”.")]),
        (
            '<l>cold<ref target="#n">1</ref></l></body><body><note xml:id="n"><p>a</p><p>b</p></note>',
            "cold",
            [("", "a b")],
        ),
        ('<l><sic corr="the">teh</sic></l>', "the", [("the", "The source also has “teh” (sic).")]),
        (
            "<l>e&#x301;e&#x301; <app><lem>cold</lem><rdg>warm</rdg></app></l>",
            "éé cold",
            [("cold", "warm")],
        ),
        (
            '<lg xml:id="r"><l>a</l></lg><lg type="song"><l>b</l></lg><lg type="song"><l>c</l></lg><lg copyOf="#r"/>',
            "a\n\nb\n\nc\n\na",
            [],
        ),
        (
            '<l><w>cold</w><pc>,</pc><w>sea</w><pc>-</pc><w>fog</w> <hi rend="small-capitals">O</hi></l>',
            "cold, sea-fog O",
            [],
        ),
        (
            '<l rend="indent(-1)">a</l><l style="text-indent: 20px">b</l><l rend="indent-none">c</l><lg rend="ti-2"><l>d</l></lg>',
            "a\n    b\nc\n\n        d",
            [],
        ),
    ],
)
def test_nothing_is_silently_changed(body, text, notes):
    poem = read(body)
    assert (poem.text, [(each.lemma, each.text) for each in poem.about.annotations]) == (
        text,
        notes,
    )


def test_a_base_witness_yields_to_a_lemma_and_to_a_poem_that_it_lacks():
    body = '<l><app><lem>mended</lem><rdg wit="#A #B">torn</rdg></app> <app><rdg wit="#A">x</rdg><rdg wit="#B">y</rdg></app></l>'
    assert read(body, WITNESSES, base_witness="B").text == "mended y"
    assert read('<l><app><rdg wit="#B">only in B</rdg></app></l>', WITNESSES).text == "only in B"


def test_a_corpus_header_and_a_title_with_variants_are_read():
    head = '<head><app><lem>Rain</lem><rdg wit="#B">Storm</rdg></app></head><l>a</l><p><app/></p>'
    header = f"<teiHeader><fileDesc><titleStmt><author><forename>A</forename><surname>Poet</surname></author></titleStmt><sourceDesc>{WITNESSES}</sourceDesc></fileDesc></teiHeader>"
    intake = intake_of("p.xml", f"<teiCorpus>{header}{tei(head)}</teiCorpus>")
    ((_, poem),) = intake.poems
    assert (poem.poet, [each.title for each in poem.about.witnesses]) == (
        "A Poet",
        ["Rain", "Storm"],
    )
    assert any("apparatus entries outside the verse (1)" in each for each in intake.remarks)
