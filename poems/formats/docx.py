"""Word documents, read as if every tracked change had been accepted.

The XML is read directly: python-docx leaves out inserted text and does not resolve styles.
"""

from collections.abc import Iterator
from typing import Any

import regex
from lxml import etree

from poems.formats.archives import Unpacker
from poems.formats.imported import FormatError
from poems.formats.paragraphs import BOLD, Paragraph
from poems.formats.runs import StyledText, marked_lines

Element = Any
Properties = dict[str, str]
"""Settings by path, such as `ind/left` or `i/val`."""

_UNREAD = {"del", "moveFrom", "Fallback", "pPr", "rPr", "txbxContent"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "\u2011"}
_AUTOMATIC_SPACING = 14
_TWIPS = 20


def read_docx(data: bytes, unpacker: Unpacker) -> tuple[list[Paragraph], list[str]]:
    """Return the paragraphs, and the kinds of content left out, such as "footnotes"."""
    archive = unpacker.open(data)

    def part(pattern: str) -> Element:
        member = next(
            (each for each in archive.infolist() if regex.fullmatch(pattern, each.filename)), None
        )
        parser = etree.XMLParser(
            resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
        )
        try:
            return member and etree.fromstring(unpacker.read(archive, member), parser)
        except etree.XMLSyntaxError as error:
            raise FormatError(
                "This Word file is damaged. Open it in Word and save it again."
            ) from error

    document = part(r"word/document\d*\.xml")
    if document is None:
        raise FormatError("This is not a Word document. Save it as .docx and try again.")
    extras = {"footnoteReference": "footnotes", "endnoteReference": "endnotes", "blip": "pictures"}
    left_out = [name for tag, name in extras.items() if document.find(f".//{{*}}{tag}") is not None]
    return list(_paragraphs(document, _Styles(part(r"word/styles\d*\.xml")))), left_out


def _name(tag: Any) -> str:
    return str(tag).rpartition("}")[2]


def _properties(holder: Element) -> Properties:
    found: Properties = {}
    for child in () if holder is None else holder:
        attributes = {_name(name): value for name, value in child.attrib.items()} or {"val": "1"}
        found |= {f"{_name(child.tag)}/{name}": value for name, value in attributes.items()}
    if "ind/firstLine" in found:  # A first-line indent cancels an inherited hanging indent.
        found.setdefault("ind/hanging", "0")
    return found


def _is_on(properties: Properties, name: str) -> bool:
    return properties.get(name, "0") not in ("0", "false", "off")


def _points(properties: Properties, *names: str) -> float:
    written = next((properties[name] for name in names if name in properties), "")
    length = regex.fullmatch(r"(-?[0-9]{1,9}(?:\.[0-9]+)?)(pt)?", written)
    return float(length[1]) / (1 if length[2] else _TWIPS) if length else 0


class _Styles:
    def __init__(self, root: Element) -> None:
        self._own: dict[str, Properties] = {}
        self.defaults: Properties = {}
        self.usual = ""
        if root is None:
            return
        for holder in root.iterfind("{*}docDefaults/*/*"):
            self.defaults |= _properties(holder)
        for style in root.iterfind("{*}style"):
            attributes = {_name(name): value for name, value in style.attrib.items()}
            key = attributes.get("styleId", "")
            self._own[key] = (
                _properties(style)
                | _properties(style.find("{*}pPr"))
                | _properties(style.find("{*}rPr"))
            )
            if attributes.get("type") == "paragraph" and _is_on(attributes, "default"):
                self.usual = key

    def resolved(self, key: str) -> Properties:
        properties: Properties = {}
        for _ in range(20):  # A style may be based on itself.
            own = self._own.get(key, {})
            properties, key = own | properties, own.get("basedOn/val", "")
        return properties


def _paragraphs(document: Element, styles: _Styles) -> Iterator[Paragraph]:
    # Word records how a section starts (new page or not) at the end of that section.
    starts = (_properties(each).get("type/val") for each in document.iterfind(".//{*}sectPr"))
    next(starts, None)
    runs: list[tuple[str, Properties]] = []
    new_page = False
    previous: tuple[Paragraph, str] | None = None
    for element in document.iter("{*}p"):
        if any(
            _name(each.tag) in ("del", "moveFrom", "Fallback") for each in element.iterancestors()
        ):
            continue
        own = _properties(element.find("{*}pPr"))
        style = own.get("pStyle/val", styles.usual)
        inherited = styles.defaults | styles.resolved(style)
        properties = inherited | own
        runs += _runs(element, inherited, styles)
        if any(
            element.find(f"{{*}}pPr/{{*}}rPr/{{*}}{tag}") is not None for tag in ("del", "moveFrom")
        ):
            continue  # Its paragraph mark was deleted, so it joins the next paragraph.
        new_page |= _is_on(properties, "pageBreakBefore/val")
        pages = [] if properties.get("name/val", "").lower().startswith("toc") else _by_page(runs)
        for number, page in enumerate(pages):
            paragraph = _paragraph(page, properties)
            paragraph.new_page, new_page = new_page or number > 0, False
            if previous and previous[1] == style and _is_on(properties, "contextualSpacing/val"):
                previous[0].after = paragraph.before = 0
            previous = paragraph, style
            yield paragraph
        runs = []
        if element.find("{*}pPr/{*}sectPr") is not None:
            new_page = next(starts, None) not in ("continuous", "nextColumn")


def _runs(
    element: Element, inherited: Properties, styles: _Styles
) -> Iterator[tuple[str, Properties]]:
    for child in element:
        if _name(child.tag) == "r":
            own = _properties(child.find("{*}rPr"))
            properties = inherited | styles.resolved(own.get("rStyle/val", "")) | own
            if not _is_on(properties, "vanish/val"):
                yield from ((_text(piece), properties) for piece in child)
        elif _name(child.tag) not in _UNREAD:
            yield from _runs(child, inherited, styles)


def _text(piece: Element) -> str:
    if _name(piece.tag) == "t":
        return str(piece.text or "").replace("\n", " ")
    return "\f" if "page" in piece.attrib.values() else _CHARACTERS.get(_name(piece.tag), "")


def _by_page(runs: list[tuple[str, Properties]]) -> list[list[tuple[str, Properties]]]:
    pages: list[list[tuple[str, Properties]]] = [[]]
    for run in runs:
        if run[0] == "\f":
            pages.append([])
        else:
            pages[-1].append(run)
    return pages


def _paragraph(runs: list[tuple[str, Properties]], properties: Properties) -> Paragraph:
    style = properties.get("name/val", "").lower()
    outline = properties.get("outlineLvl/val", "9")
    weights = [_is_on(each, "b/val") for text, each in runs if text.strip()]
    heading = None
    if style == "title":
        heading = 0
    elif named := regex.fullmatch(r"heading ([1-9])", style):
        heading = int(named[1])
    elif regex.fullmatch("[0-8]", outline):
        heading = int(outline) + 1
    elif weights and all(weights):
        heading = BOLD
    slanted: list[StyledText] = [(text, _is_on(each, "i/val")) for text, each in runs]
    before, after = (
        _AUTOMATIC_SPACING
        if _is_on(properties, f"spacing/{side}Autospacing")
        else _points(properties, f"spacing/{side}")
        for side in ("before", "after")
    )
    first = -_points(properties, "ind/hanging") or _points(properties, "ind/firstLine")
    return Paragraph(
        marked_lines(slanted),
        _points(properties, "ind/left", "ind/start"),
        first,
        before,
        after,
        heading,
    )
