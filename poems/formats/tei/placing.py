"""Giving an annotation from a TEI file its line and its lemma."""

from dataclasses import replace

from poems.variorum.edition import EMENDATION, NOTE, Annotation
from poems.variorum.lines import Place
from scoring.language.words import find_words


def on_whole_words(annotation: Annotation, line: str) -> Annotation:
    """A reading that only adds words takes the word beside them as its lemma."""
    text, column = annotation.text, annotation.column
    if annotation.kind == EMENDATION and not annotation.lemma.strip():
        said = f"{annotation.by or 'An editor'} leaves out words that stood in this line."
        return Annotation(annotation.line, said)
    if annotation.kind == NOTE:
        return annotation
    if annotation.lemma or not text.strip():
        return replace(annotation, text=text.strip())
    words = find_words(line)
    if before := [word for word in words if word.end <= column]:
        lemma = line[before[-1].start : column].rstrip()
        space = " " if line[column - 1].isspace() and text == text.lstrip() else ""
        return replace(annotation, lemma=lemma, column=before[-1].start, text=lemma + space + text)
    lemma = line[column : words[0].end].strip() if words else ""
    column = line.index(lemma, column)
    return replace(annotation, lemma=lemma, column=column, text=f"{text} {lemma}".strip())


def at_place(annotation: Annotation, place: Place, texts: list[str]) -> Annotation:
    lemma = texts[place.line - 1][place.start : place.end]
    column = place.start if lemma or annotation.kind != NOTE else 0
    return replace(annotation, line=place.line, lemma=lemma, column=column)
