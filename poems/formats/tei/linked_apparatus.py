"""Moving an `app` that points at its place, by `from` or `loc`, into that place."""

from collections.abc import Iterator

from lxml import etree

from poems.formats.tei.building import Element
from poems.formats.tei.ledger import Ledger
from poems.formats.tei.parsing import id_of, nearest, pointer, text_of
from poems.formats.tei.tidying import wrap_content
from poems.variorum.lines import find_words_in


def bring_inline(document: Element, ledger: Ledger) -> None:
    """An `app` whose place is not found stays outside the lines, and is reported as not kept."""
    by_id = {id_of(each): each for each in document.iter() if id_of(each)}
    by_number: dict[str, list[Element]] = {}
    for line in document.iter("l"):
        by_number.setdefault(line.get("n", ""), []).append(line)
    is_parallel = document.find(".//variantEncoding[@method='parallel-segmentation']") is not None
    for app in [each for each in document.iter("app") if each.get("from") or each.get("loc")]:
        first, last = (by_id.get(pointer(app, name)) for name in ("from", "to"))
        home = next(app.iterancestors("l"), None)
        if first is None and not (home is not None and is_parallel):
            numbered = by_number.get(app.get("loc", "").rpartition(" ")[2] or "?", [])
            if home is not None or len(numbered) == 1:
                _at_lemma(app, numbered[0] if home is None else home)
        elif first is not None and not any(app is each for each in first.iterancestors("app")):
            _between(app, first, last, home)
        if app.tag != "app":
            ledger.keep(app, "from", "to", "loc")


def _between(app: Element, first: Element, last: Element | None, home: Element | None) -> None:
    if first.tag == "l" and app.find("lem") is not None and last in (None, first):
        _at_lemma(app, first)
        return
    parent = first.getparent()
    if last is None and home is not None:  # The lemma runs up to the `app` itself.
        if first is app.getparent():
            parent, first = first, etree.Element("anchor")
            parent.insert(0, first)
            first.tail, parent.text = parent.text, None
        if parent is not None and parent is app.getparent():
            parent.insert(parent.index(app), last := etree.Element("anchor"))
    elif first.tag == "l" and last in (None, first):
        parent, first, last = first, wrap_content(first, "seg"), None
    last = first if last is None else last
    if parent is None or last.getparent() is not parent or nearest(first, "l") is None:
        return
    covered = list(parent)[parent.index(first) : parent.index(last) + 1]
    if not covered or any(app is each for one in covered for each in one.iter("app")):
        return
    inline = _moved(app)
    parent.insert(parent.index(first), inline)
    inline.tail, last.tail = last.tail, None
    inline[0].extend(covered)
    for reading in inline.iterchildren("rdg") if first.tag == "l" else ():
        if reading.find(".//l") is None:
            wrap_content(reading, "l")


def _at_lemma(app: Element, line: Element) -> None:
    lemma = text_of(app.find("lem"))
    for holder, is_tail in _text_places(line) if lemma else ():
        text = (holder.tail if is_tail else holder.text) or ""
        if (start := find_words_in(text, lemma)) >= 0:
            inline = _moved(app)
            inline[0].text, inline.tail = lemma, text[start + len(lemma) :]
            parent = holder.getparent()
            if is_tail and parent is not None:
                holder.tail = text[:start]
                parent.insert(parent.index(holder) + 1, inline)
            else:
                holder.text = text[:start]
                holder.insert(0, inline)
            return


def _text_places(element: Element) -> Iterator[tuple[Element, bool]]:
    """Where the line's own text is, as an element and whether it is that element's tail."""
    yield element, False
    for child in element:
        if child.tag == "app" and not (child.get("from") or child.get("loc")):
            for lemma in child.iterchildren("lem"):
                yield from _text_places(lemma)
        elif child.tag not in ("app", "note"):
            yield from _text_places(child)
        yield child, True


def _moved(app: Element) -> Element:
    """Move the readings into a new `app` with an empty lemma, and return it."""
    inline, lemma = etree.Element("app"), app.find("lem")
    lemma = etree.Element("lem") if lemma is None else lemma
    lemma.text, lemma[:] = None, []
    inline.extend([lemma, *(each for each in app if each.tag != "lem")])
    app[:] = []
    app.tag, app.text = "anchor", None
    return inline
