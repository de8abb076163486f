import csv
import json
import re
from contextlib import suppress
from copy import deepcopy

import pytest
from lxml import etree

from poems.formats.base_witness import with_base
from poems.formats.imported import FormatError
from poems.formats.tei.building import XML
from poems.formats.tei.parsing import parse_xml
from poems.formats.tei.reader import read_tei
from poems.formats.tei.writer import write_tei
from poems.formats.transcriptions import as_left
from poems.variorum.edition import Edition
from scoring.markup import parse
from tests.corpus import CORPUS, needs_corpus
from tests.editions import TEI, checked
from tests.poems.formats.reading import intake_of, poems_in, problem_with
from tests.poems.variorum.test_collation import apparatus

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


def notes(poem):
    return [(each.line, each.lemma, each.text) for each in poem.about.annotations]


def printed(poem):
    return apparatus(Edition(poem.title, poem.text, poem.about))


def test_a_conjectured_lemma_keeps_its_author_and_gets_no_siglum():
    body = '<l>borne <app><lem source="#Lachmann">away</lem><rdg wit="#A">aloft</rdg></app> by fire</l>'
    assert printed(read(body, WITNESSES)) == [
        "1 away] (the lemma is a conjecture, Lachmann) | aloft A | not reported B"
    ]
    assert printed(read(body.replace("Lachmann", "B"), WITNESSES)) == ["1 away] aloft A"]
    body = '<l><choice><sic>teh</sic><corr>the</corr></choice> <app><lem>sea</lem><rdg wit="#A">sky</rdg></app></l>'
    assert texts(read(body, WITNESSES)) == {"A": "teh sky", "B": "teh sea"}


@needs_corpus
def test_propertius_is_reported_as_its_edition_has_it():
    (poem,) = poems_in("p.xml", (SAMPLES / "dll-propertius-1-15.xml").read_bytes())
    assert poem.about.line_numbers == "1-14, 17-42, 15-16"
    entries = printed(poem)
    assert {
        "8–11 lines omitted C",
        "15–16 lines stand after line 14 N A T S J K W C Ω Λ Υ Ϛ",
        "21 ablata] (the lemma is a conjecture, Lachmann) | not reported N A T S J K W C Λ Υ"
        " | elata Ω | delata Ϛ | laetata (conjecture, Peerlkamp)",
        "42 tutum] tutum est (conjecture, Heyworth (base text))",
    } <= set(entries)
    for line, words in (
        ("8", "omits lines 8-11"),
        ("15", "secluded"),
        ("25", "after 32"),
        ("29", "Other conj"),
    ):
        assert [each.split()[0] for each in entries if words in each] == [line]
    root = checked(write_tei(Edition(poem.title, poem.text, poem.about)))
    conjectures = root.findall(f".//{TEI}lem[@type='conjecture']")
    assert [each.get("wit") for each in conjectures] == [None] * 5


@pytest.mark.parametrize(
    ("numbers", "kept"),
    [
        (["", "", "5", ""], "3-6"),
        (["12", "", "13", "13b"], "12, 12a, 13, 13b"),
        (["1", "2", "3"], ""),
        (["1", "2", "1", "2"], None),
    ],
)
def test_line_numbers_are_kept_or_named(numbers, kept):
    intake = intake_of("p.xml", tei("".join(f'<l n="{n}">a</l>' for n in numbers)))
    assert intake.poems[0][1].about.line_numbers == (kept or "")
    assert any("n on <l>" in each for each in intake.remarks) == (kept is None)


@pytest.mark.parametrize(
    ("body", "text", "said"),
    [
        ("a <restore><del>cold</del></restore> sea", "a cold sea", "Deleted and restored: “cold”."),
        (
            "a <restore><subst><del>cold</del><add>warm</add></subst></restore> sea",
            "a cold sea",
            "Deleted and restored: “cold”.",
        ),
        (
            "a <del>very <restore>cold</restore></del> sea",
            "a cold sea",
            "Deleted in the source: “very”.",
        ),
        ("w<choice><am>~</am><ex>ith</ex></choice> it", "with it", "The source also has “~” (am)."),
        (
            '<expan>w<am>~</am><ex>ith</ex></expan> <add hand="#B" place="above">it</add>',
            "with it",
            "Added “it” (hand: B; place: above).",
        ),
        (
            '<app><lem>it</lem><rdg wit="#A" cert="low">at</rdg></app>',
            "it",
            "A: “at” (certainty: low).",
        ),
    ],
)
def test_revisions_abbreviations_and_doubts(body, text, said):
    poem = read(f"<l>{body}</l>", WITNESSES)
    assert poem.text == text
    assert said in [each.text for each in poem.about.annotations]


@pytest.mark.parametrize(
    ("target", "word"), [("r", "warm"), ("x", "{gap: not reported}"), ("c", "{gap: not reported}")]
)
def test_a_copy_of_a_reading_is_no_omission(target, word):
    readings = f'<rdg xml:id="r" wit="#A">warm</rdg><rdg xml:id="c" wit="#B" copyOf="#{target}"/>'
    assert (
        texts(read(f"<l>a <app><lem>cold</lem>{readings}</app></l>", WITNESSES))["B"] == f"a {word}"
    )


def test_another_base_witness_gets_notes_that_are_true_of_it():
    body = (
        '<l>a <app><rdg wit="#A"><del>wet</del> cold<note>Blotted.</note></rdg><rdg wit="#B">very warm</rdg>'
        '<rdg resp="#Ed">chill</rdg></app> rain falls</l>'
        '<app><rdg wit="#A"><l>only here<note>Late.</note></l></rdg><rdg wit="#B"/></app><l>the end<note>So.</note></l>'
    )
    chosen_later = with_base(read(body, WITNESSES), "B")
    assert chosen_later.text == "a very warm rain falls\nthe end"
    assert set(notes(chosen_later)) >= {
        (1, "very warm", "chill"),
        (1, "", "On the line “only here”, which B lacks: A: Late."),
        (2, "", "So."),
    }
    for poem in (chosen_later, read(body, WITNESSES, base_witness="B")):
        assert [text for _, _, text in notes(poem) if "Blotted" in text] == ["A: Blotted."]
        assert not any("Deleted" in text for _, _, text in notes(poem))


def test_markup_that_nobody_has_heard_of_is_named():
    body = '<l mood="grey" rend="indent smallcaps">a <drizzle xml:lang="cy">b</drizzle> <hi rend="italic">c</hi></l>'
    assert intake_of("p.xml", tei(body)).remarks[:2] == [
        "p.xml: Elements whose markup is not kept: <drizzle> (1).",
        "p.xml: Attributes that are not kept: mood on <l> (1); rend on <l> (1); xml:lang on <drizzle> (1).",
    ]


# Taking these away changes nothing in some samples, which say with them what is assumed anyway.
IMPLIED = {"body", "div", "div1", "div2", "lg", "head", "expan"}
IMPLIED |= {"l n", "lg type", "div type", "div xml:space", "lem wit"}


@needs_corpus
@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.xml")), ids=lambda path: path.stem)
def test_each_element_and_attribute_of_a_sample_is_named_or_makes_a_difference(path):
    root, _ = parse_xml(path.read_bytes())
    found, unnoticed = read_tei(etree.tostring(root)), set()
    said = " ".join(found.remarks)
    elements = said.partition("markup is not kept:")[2].partition(").")[0]
    attributes = dict(re.findall(r"([\w:]+) on ([^;.]*)", said.partition("Attributes")[2]))
    verse = root.xpath("//body/descendant-or-self::*")
    for tag, name in {(each.tag, name) for each in verse for name in ("", *each.attrib)}:
        shown = name.replace(XML, "xml:").rpartition("}")[2]
        is_named = f"<{tag}>" in (attributes.get(shown, "") if name else elements)
        if not is_named and (markup := f"{tag} {shown}".strip()) not in IMPLIED:
            without = deepcopy(root)
            for each in without.xpath(f"//body//{tag}"):
                if name:
                    each.attrib.pop(name, None)
                else:
                    each.tag = "unheardOf"
            with suppress(FormatError):
                if read_tei(etree.tostring(without)).poems == found.poems:
                    unnoticed.add(markup)
    assert unnoticed == set()


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<lg1><lg2><l>a</l></lg2><lg2><l>b</l></lg2></lg1>", "a\n\nb"),
        ("<l>a</l><l>   <hi>b</hi></l><l> c</l><l>\n    d</l><l>\te</l>", "a\n   *b*\nc\nd\n    e"),
        ("<l>  a</l><l>    b</l>", "a\n  b"),
        ('<l><g ref="#s"/>ea <g ref="#et"/> <g ref="#s">s</g>ky</l>', "ſea ⁊ sky"),
    ],
)
def test_numbered_groups_typed_indents_and_glyphs(body, text):
    glyphs = (
        '<glyph xml:id="s"><mapping type="standard">s</mapping><mapping type="diplomatic">ſ</mapping></glyph>'
        '<char xml:id="et"><mapping type="PUA">U+E123</mapping><mapping>U+204A</mapping></char>'
    )
    assert read(body, glyphs).text == text


@pytest.mark.parametrize(
    ("name", "poet"),
    [
        (
            "<surname>Berg</surname>, <forename>Ida</forename> <nameLink>van</nameLink>",
            "Ida van Berg",
        ),
        (
            "<persName><surname>Berg,</surname><forename>Ida</forename></persName><date>1900</date>",
            "Ida Berg",
        ),
        (
            '<persName xml:lang="hu"><surname>Kis</surname><forename>Ida</forename></persName>',
            "Kis Ida",
        ),
        ("<surname>山</surname><forename>川</forename>", "山川"),
    ],
)
def test_a_name_in_parts_is_put_in_order(name, poet):
    data = tei("<l>a</l>").replace("</title>", f"</title><author>{name}</author>")
    assert poems_in("p.xml", data)[0].poet == poet


@needs_corpus
def test_the_small_tei_files_give_their_expected_poems():
    expected = json.loads((CORPUS / "imports" / "expected.json").read_text(encoding="utf-8"))
    paths = sorted((CORPUS / "imports").glob("tei-*.xml"))
    assert paths
    for path in paths:
        poems = poems_in(path.name, path.read_bytes())
        found = [{"title": each.title, "poet": each.poet, "text": each.text} for each in poems]
        assert found == expected[path.name]


def test_the_limit_counts_elements_however_they_are_written(monkeypatch):
    monkeypatch.setattr("poems.formats.tei.parsing.MAX_ELEMENTS", 20)
    assert read("<l>a</l>" * 12 + "<!-- <l> -->" * 50).text.count("a") == 12
    assert "more than 20 elements" in problem_with("p.xml", tei("<l>a</l>" + "<pb/>" * 12))


@pytest.mark.parametrize("mark", ['<milestone unit="stanza"/>', '<space dim="vertical"/>'])
def test_a_break_that_is_marked_inside_a_line_falls_on_the_right_side_of_it(mark):
    assert read(f"<l>a</l><l>b {mark}</l><l>c</l><l> {mark}d</l>").text == "a\nb\n\nc\n\nd"
    body = f'<l>a</l><l>b<app><lem/><rdg wit="#A">{mark}</rdg></app></l><l>c</l>'
    assert printed(read(body, WITNESSES)) == ["3 stanza break before A"]


def test_a_note_on_a_whole_reading_says_which_of_its_words_it_means():
    words = "a <choice><orig>hart</orig><reg>heart</reg></choice> alone"
    poem = read(f'<l><app><lem>none</lem><rdg wit="#A">{words}</rdg></app></l>', WITNESSES)
    assert notes(poem) == [(1, "none", "A: The source also has “heart” (reg) for “hart”.")]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("<l>some words</l>" * 23_000, "more than 200,000 characters"),
        ('<div type="poem"><l>a</l></div>' * 501, "more than 500 poems"),
        ("<l>some words<app><lem>a</lem></app></l>" * 4000, "too long together"),
    ],
    ids=["characters", "poems", "witnesses"],
)
def test_a_file_that_is_plainly_past_a_limit_is_refused_unread(monkeypatch, body, cause):
    monkeypatch.delattr("poems.formats.tei.reader.Source")
    listed = "".join(f'<witness xml:id="w{n}"/>' for n in range(200))
    assert cause in problem_with("p.xml", tei(body, listed))


def test_a_poem_that_is_too_long_leaves_the_others_of_its_file():
    poems = (
        f'<lg1 type="poem"><l>{words}</l></lg1>' for words in ("a" * 200_001, "rain &amp; & sun")
    )
    intake = intake_of("p.xml", tei("".join(poems)))
    assert [poem.text for _, poem in intake.poems] == ["rain & & sun"]
    assert ["more than 200,000 characters" in each for each in intake.problems] == [True]


def test_revisions_in_a_witnesss_title_are_named_as_not_kept():
    head = '<head><app><rdg wit="#A"><del>Sleet</del> <add> Rain</add></rdg></app></head>'
    intake = intake_of("p.xml", tei(f'{head}<l><app><rdg wit="#A">a</rdg></app></l>', WITNESSES))
    assert intake.poems[0][1].about.witnesses[0].title == "Rain"
    assert any("not kept: <add> (1), <del> (1)" in each for each in intake.remarks)


@pytest.mark.parametrize(
    ("middle", "extent"),
    [
        ('<l><app><lem>b</lem><rdg wit="#A"><witEnd/></rdg></app> c</l>', "1"),
        ('<l><app><lem>b</lem><rdg wit="#A"><witEnd/></rdg></app></l>', "1"),
        ('<app><lem><l>b</l></lem><rdg wit="#A"><witEnd/></rdg></app>', "1"),
        ('<app><lem><l>b</l></lem><rdg wit="#A"><l>bb</l><witEnd/></rdg></app>', "1-2"),
        ('<app><lem><l>b</l></lem><rdg wit="#A"><witStart/><l>bb</l></rdg></app>', "2-3"),
        ('<app><lem><l>b</l></lem><rdg wit="#A"><lacunaStart/><lacunaEnd/></rdg></app>', "1, 3"),
        ('<l><app><lem>b</lem><rdg wit="#A"><witStart/></rdg></app></l>', "3"),
    ],
)
def test_a_line_that_is_lost_is_not_said_to_be_omitted(middle, extent):
    poem = read(f"<l>a</l>{middle}<l>d</l>", WITNESSES)
    assert poem.about.witnesses[0].extent == extent
    assert not any("omitted" in entry for entry in apparatus(Edition("", poem.text, poem.about)))


@pytest.mark.parametrize(
    ("middle", "said"),
    [
        (
            '<app><lem/><rdg wit="#A"><l>b<note>Faint.</note> c</l></rdg></app>',
            "A: On the line “b c”: Faint.",
        ),
        (
            '<app><lem/><rdg wit="#A"><l>b</l><l>c</l></rdg><note>Faint.</note></app>',
            "On “b / c”, which the published text lacks: Faint.",
        ),
        (
            '<l>b<app><lem/><rdg wit="#A"> c</rdg><note>Faint.</note></app></l>',
            "On “c”, which the published text lacks: Faint.",
        ),
    ],
)
def test_a_note_on_words_that_are_not_published_quotes_them(middle, said):
    poem = read(f"<l>a</l>{middle}<l>d</l>", WITNESSES)
    assert [each.text for each in poem.about.annotations] == [said]
