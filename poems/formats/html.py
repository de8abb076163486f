"""HTML, from a file or from the clipboard: Word's, Google Docs' or a web page's."""

from dataclasses import dataclass, replace
from typing import Any

import regex
from lxml import etree

from poems.formats.css import Style, Stylesheet, points
from poems.formats.imported import FormatError
from poems.formats.paragraphs import BOLD, POINTS_A_SPACE, Paragraph, as_verse
from poems.formats.runs import StyledText, marked_lines
from scoring.text import normalise

_BLOCKS = set(
    "address article blockquote body center dd div dl dt figcaption figure h1 h2 h3 h4 h5 h6 "
    "header hr li main ol p pre section table tr ul".split()
)
_UNREAD = set("head script style template noscript nav footer aside del svg select button".split())
_COLLAPSING = regex.compile(r"[ \t\n\r\f]+")
# Editors pad with no-break spaces, which HTML does not collapse. A lone one in mid-line is kept.
_PADDING = regex.compile(r"^[ \u00a0]+|[ \u00a0]{2,}")


@dataclass(frozen=True)
class _Context:
    """What an element inherits."""

    italic: bool = False
    bold: bool = False
    white_space: str = "normal"
    indent: float = 0
    first_line_indent: float = 0
    heading: int | None = None


def read_html(html: str) -> list[Paragraph]:
    parser = etree.HTMLParser(
        no_network=True, remove_comments=True, remove_pis=True, encoding="utf-8"
    )
    root = etree.fromstring(html.encode("utf-8", "replace") or b" ", parser)
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise FormatError("Its HTML is nested more than 250 deep, or has a text of over 10 MB.")
    if root is None:
        return []
    reader = _HtmlReader(Stylesheet("".join(each.text or "" for each in root.iter("style"))))
    reader.read(root, _Context())
    return reader.paragraphs


def read_paste(html: str) -> str:
    """Return pasted HTML as verse for the editor. Headings become plain lines."""
    paragraphs = read_html(html)
    for paragraph in paragraphs:
        if paragraph.heading not in (None, BOLD):
            paragraph.heading, paragraph.after = None, 1000
    return normalise(as_verse(paragraphs))


class _HtmlReader:
    def __init__(self, stylesheet: Stylesheet) -> None:
        self._stylesheet = stylesheet
        self.paragraphs: list[Paragraph] = []
        self._runs: list[StyledText] = []
        self._all_bold = True
        self._before = 0.0
        self._new_page = False
        self._owes_space = False

    def read(self, element: Any, outer: _Context) -> None:
        style = self._stylesheet.style_of(element)
        if element.tag in _UNREAD or style.get("display") == "none" or "hidden" in element.attrib:
            return
        display = style.get("display", "block" if element.tag in _BLOCKS else "inline")
        is_block = not display.startswith(("inline", "table-cell", "contents"))
        context = _inherit(outer, element, style, is_block)
        starts_page = _breaks_page(style, "before")
        if is_block or starts_page:
            self._end_paragraph(outer, between_blocks=True)
            self._new_page |= starts_page
            self._before = max(
                self._before, points(style, "margin-top") + points(style, "padding-top")
            )
        already = len(self.paragraphs)

        if element.tag == "br" and not starts_page:
            self._add("\n", context)
        elif tabs := regex.match(r"[0-9]{1,2}", style.get("mso-tab-count", "")):
            self._add("\t" * int(tabs[0]), context)
        else:
            if not is_block and self._at_line_start:  # Web pages indent a line with a padded span.
                indent = points(style, "margin-left") + points(style, "padding-left")
                self._add(" " * min(99, round(indent / POINTS_A_SPACE)), context)
            self._add_text(element.text, context)
            for child in element:
                self.read(child, context)
                self._add_text(child.tail, context)

        if is_block:
            self._end_paragraph(context, between_blocks=len(self.paragraphs) > already)
            if len(self.paragraphs) > already:
                last = self.paragraphs[-1]
                last.after = max(
                    last.after, points(style, "margin-bottom") + points(style, "padding-bottom")
                )
            elif element.tag in ("p", "hr") and not starts_page:
                self.paragraphs.append(Paragraph([""]))
        self._new_page |= _breaks_page(style, "after")

    @property
    def _at_line_start(self) -> bool:
        return not self._runs or self._runs[-1][0].endswith("\n")

    def _add_text(self, text: str | None, context: _Context) -> None:
        if not text:
            return
        if context.white_space in ("pre", "pre-wrap", "break-spaces"):
            self._add(text.replace("\r\n", "\n"), context)
            return
        lines = text.split("\n") if context.white_space == "pre-line" else [text]
        for number, line in enumerate(lines):
            if number > 0:
                self._add("\n", context)
            line = _COLLAPSING.sub(" ", line)
            self._owes_space |= line.startswith(" ")
            if line.strip(" "):
                self._add(line.strip(" "), context)
                self._owes_space = line.endswith(" ")

    def _add(self, text: str, context: _Context) -> None:
        if not text:
            return
        if self._owes_space and not self._at_line_start and text != "\n":
            text = " " + text
        self._owes_space = False
        self._runs.append((text, context.italic))
        self._all_bold &= context.bold or not text.strip()

    def _end_paragraph(self, context: _Context, between_blocks: bool) -> None:
        self._owes_space = False
        if not self._runs:
            return
        lines = [
            _PADDING.sub(lambda run: " " * len(run[0]), line) for line in marked_lines(self._runs)
        ]
        if len(lines) > 1 and not lines[-1]:
            lines.pop()  # A break at a block's end starts no new line.
        paragraph = Paragraph(
            lines,
            context.indent,
            context.first_line_indent,
            self._before,
            0,
            context.heading,
            self._new_page,
        )
        if paragraph.is_empty:
            # Any number of `<br>` tags between two blocks count as one stanza break.
            paragraph.lines = [""] if between_blocks else lines
        elif self._all_bold and context.heading is None:
            paragraph.heading = BOLD
        self.paragraphs.append(paragraph)
        self._runs, self._all_bold, self._before, self._new_page = [], True, 0, False


def _breaks_page(style: Style, side: str) -> bool:
    return style.get(f"page-break-{side}") == "always" or style.get(f"break-{side}") == "page"


def _inherit(outer: _Context, element: Any, style: Style, is_block: bool) -> _Context:
    changes: dict[str, Any] = {}
    if "font-style" in style:
        changes["italic"] = style["font-style"] in ("italic", "oblique")
    if "font-weight" in style:
        changes["bold"] = style["font-weight"] in ("bold", "bolder", "600", "700", "800", "900")
    if "white-space" in style or style.get("white-space-collapse") == "preserve":
        changes["white_space"] = style.get("white-space", "pre")
    if is_block and element.tag != "body":
        changes["indent"] = (
            outer.indent + points(style, "margin-left") + points(style, "padding-left")
        )
        if "text-indent" in style:
            changes["first_line_indent"] = points(style, "text-indent")
    if regex.fullmatch("h[1-6]", element.tag):
        changes["heading"] = int(element.tag[1])
    elif element.tag == "p" and {"title", "msotitle"} & set(
        element.get("class", "").lower().split()
    ):
        changes["heading"] = 0
    return replace(outer, **changes)
