"""Rewriting equivalent TEI encodings into the single form that the walks understand."""

from collections import Counter
from collections.abc import Callable
from copy import deepcopy

from lxml import etree

from poems.formats.tei.building import XML, Element
from poems.formats.tei.parsing import id_of, pointer, pointers, text_of

_P4_PAIRS = [("sic", "corr"), ("abbr", "expan"), ("orig", "reg")]
_LONGEST_NOTE_SIGN = 4


def tidy(document: Element, left_out: Counter[str], spend: Callable[[int], None]) -> None:
    """`spend` is called with the size of each copy, so that the caller can limit the total."""
    by_id = {id_of(each): each for each in document.iter() if id_of(each)}

    def copied(element: Element) -> Element:
        spend(10 * len(etree.tostring(element)))
        return deepcopy(element)

    _inherit_corpus_header(document, copied)
    for copy in [each for each in document.iter("l", "lg") if each.get("copyOf") and not len(each)]:
        original = by_id.get(pointer(copy, "copyOf"))
        if original is None:
            left_out["copies of lines that are not in the file"] += 1
        elif not copy.text or not copy.text.strip():
            made = copied(original)
            for each in made.iter():
                each.attrib.pop(f"{XML}id", "")
            copy.text = made.text
            copy.extend(list(made))
    for reference in list(document.iterfind(".//l//*[@target]")):
        note = by_id.get(pointer(reference, "target"))
        is_sign = len(text_of(reference)) <= _LONGEST_NOTE_SIGN and not text_of(reference).isalpha()
        if reference.tag in ("ref", "ptr") and note is not None and note.tag == "note":
            reference.text = None if is_sign else reference.text
            if not note.get("target") and next(note.iterancestors("l"), None) is None:
                reference.append(made := copied(note))
                made.tail = None
    _name_witnesses(document, left_out)
    _make_choices(document)
    for revision in [each for each in document.iter("del", "add") if each.find(".//l") is not None]:
        for line in list(revision.iter("l")):
            spend(1)
            wrap_content(line, str(revision.tag))
        revision.tag = "seg"


def wrap_content(element: Element, tag: str) -> Element:
    wrapper = etree.Element(tag)
    wrapper.text, element.text = element.text, None
    wrapper.extend(list(element))
    element.append(wrapper)
    return wrapper


def _inherit_corpus_header(document: Element, copied: Callable[[Element], Element]) -> None:
    cited = {name for each in document.iter("lem", "rdg") for name in pointers(each, "wit")}
    titles = document.find("teiHeader/fileDesc/titleStmt")
    for corpus in document.iterancestors():
        header = corpus.find("teiHeader")
        if header is None or titles is None:
            continue
        if titles.find("author") is None:
            titles.extend(map(copied, header.iterfind("fileDesc/titleStmt/author")))
        if cited and document.find(".//witness") is None:
            titles.extend(map(copied, header.iterfind("fileDesc/sourceDesc/listWit")))


def _name_witnesses(document: Element, left_out: Counter[str]) -> None:
    """Set a reading's `wit` attribute from a `wit` element after it, or from nested readings."""
    for sigla in document.iter("wit"):
        before = sigla.getprevious()
        if before is not None and before.tag in ("lem", "rdg") and not before.get("wit"):
            before.set("wit", text_of(sigla).replace(",", " "))
    for reading in reversed(list(document.iter("rdg"))):
        if reading.get("type") == "model-proposal" and reading.attrib.pop("wit", ""):
            left_out["sigla on a model’s proposals"] += 1
        grouped = any(each.get("wit") for each in reading.iterancestors("rdgGrp"))
        inner = (each.get("wit", "") for each in reading.iterfind("app/*"))
        if not reading.get("wit") and not grouped and (names := " ".join(inner).strip()):
            reading.set("wit", names)


def _make_choices(document: Element) -> None:
    """P4 writes `<sic corr="the">teh</sic>`."""
    for one, other in (*_P4_PAIRS, *(pair[::-1] for pair in _P4_PAIRS)):
        for element in [each for each in document.iter(one) if each.get(other) is not None]:
            wrap_content(element, one)
            etree.SubElement(element, other).text = str(element.attrib.pop(other, ""))
            element.tag = "choice"
