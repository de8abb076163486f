"""Markdown as poets write it: line breaks are kept, and leading spaces are an indent."""

from collections.abc import Iterator

import regex
from markdown_it import MarkdownIt

from poems.formats.paragraphs import BOLD, Paragraph
from poems.formats.runs import StyledText, marked_lines

_INLINE = MarkdownIt("commonmark")
_FRONT_MATTER = regex.compile(r"---\n((?:[\w-]+:.*\n|[ -] .*\n){1,100})---\n")
_FIELD = regex.compile(
    r"^(title|author): *[\"']?(.*?)[\"']? *$", regex.MULTILINE | regex.IGNORECASE
)
_HEADING = regex.compile(r"(#{1,6}) +(.*?)(?: #+)?")
_UNDERLINE = regex.compile(r"(=|-)\1{2,}")
_FENCE = regex.compile(r"(?:```|~~~)\w*")
_PAGE_BREAK = regex.compile(r"\\(?:newpage|pagebreak)|<div [^>]*page-break[^>]*></div>")
_LINE = regex.compile(r"(?:[>|](?: |$))?((?:[ \t\u00a0]|&nbsp;|&e[mn]sp;)*+)(.*?)(?:\\|<br ?/?>)?")
_SPACES = {"&nbsp;": " ", "\u00a0": " ", "&ensp;": " ", "&emsp;": "  "}


def read_markdown(text: str) -> list[Paragraph]:
    """`text` must already be normalised."""
    paragraphs = []
    if front := _FRONT_MATTER.match(text):
        fields = {name.lower(): value for name, value in _FIELD.findall(front[1])}
        text = text[front.end() :]
        if title := fields.get("title"):
            text = regex.sub(rf"\A\s*# {regex.escape(title)}\n", "", text)
            paragraphs = [Paragraph([title], heading=0)]
            if author := fields.get("author"):
                paragraphs += [Paragraph([f"by {author}"]), Paragraph([""])]
    return paragraphs + list(_blocks(text.split("\n")))


def _blocks(lines: list[str]) -> Iterator[Paragraph]:
    stanza: list[str] = []
    fenced = False
    for line in [*lines, ""]:
        heading, underline = _HEADING.fullmatch(line), _UNDERLINE.fullmatch(line)
        is_fence, new_page = bool(_FENCE.fullmatch(line)), bool(_PAGE_BREAK.fullmatch(line))
        if fenced and not is_fence:
            yield Paragraph(marked_lines([(line, False)]))
        elif underline and len(stanza) == 1:
            yield Paragraph(_verse(stanza).lines, heading=1 if underline[1] == "=" else 2)
            stanza = []
        elif (
            heading or underline or is_fence or new_page or line.strip() in ("", ">", "|", "&nbsp;")
        ):
            if stanza:
                yield _verse(stanza)
            stanza, fenced = [], fenced ^ is_fence
            if heading:
                yield Paragraph(_verse([heading[2]]).lines, heading=len(heading[1]))
            elif not is_fence:
                yield Paragraph([""], new_page=new_page)
        else:
            stanza.append(line)


def _verse(lines: list[str]) -> Paragraph:
    parts = [found.groups() for line in lines if (found := _LINE.fullmatch(line))]
    indents = [
        regex.sub("|".join(_SPACES), lambda space: _SPACES[space[0]], indent) for indent, _ in parts
    ]
    runs: list[StyledText] = []
    depth = {"em": 0, "strong": 0}
    all_bold = True
    for token in _INLINE.parseInline("\n".join(words for _, words in parts))[0].children or []:
        tag = (
            regex.fullmatch(r"<(/?)(?:i|em)>", token.content)
            if token.type == "html_inline"
            else None
        )
        if token.tag in depth:
            depth[token.tag] += token.nesting
        elif tag:
            depth["em"] += -1 if tag[1] else 1
        elif token.type in ("softbreak", "hardbreak"):
            runs.append(("\n", False))
        elif token.type == "html_inline" and regex.fullmatch(r"<br ?/?>", token.content):
            runs.append(("\n", False))
            indents.insert(sum(text == "\n" for text, _ in runs), "")
        elif token.content and not token.content.startswith("<!--"):
            runs.append((token.content, depth["em"] > 0))
            all_bold &= depth["strong"] > 0
    written = marked_lines(runs)
    indents += [""] * (len(written) - len(indents))
    indented = [indent + line for indent, line in zip(indents, written, strict=False)]
    return Paragraph(indented, heading=BOLD if all_bold else None)
