"""Word files, written by python-docx on Word's default template."""

from io import BytesIO

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls


def saved(document):
    document.save(file := BytesIO())
    return file.getvalue()


def write(paragraph, marked):
    for number, text in enumerate(marked.split("*")):
        paragraph.add_run(text).italic = bool(number % 2) or None
    return paragraph


def manuscript(poems):
    """Each poem under a heading, a paragraph to a line."""
    document = docx.Document()
    for title, text in poems.items():
        document.add_heading(title)
        for line in text.split("\n"):
            write(document.add_paragraph(), line)
    return saved(document)


def from_xml(*paragraphs):
    document = docx.Document()
    for number, xml in enumerate(paragraphs):
        document.element.body.insert(number, parse_xml(f"<w:p {nsdecls('w')}>{xml}</w:p>"))
    return saved(document)
