from poems.variorum.edition import Edition
from tests.corpus import CORPUS
from tests.poems.formats.reading import poems_in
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


def notes(poem):
    return [(each.line, each.lemma, each.text) for each in poem.about.annotations]


def printed(poem):
    return apparatus(Edition(poem.title, poem.text, poem.about))
