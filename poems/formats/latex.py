"""The poem with its apparatus as a LaTeX document for reledmac."""

from collections import defaultdict
from itertools import groupby

import regex

from poems.variorum.apparatus import (
    KEY,
    ApparatusEntry,
    Variant,
    apparatus_of,
    described,
    provenance,
)
from poems.variorum.edition import NOTE, Edition
from poems.variorum.lines import published_lines
from poems.variorum.transcription import (
    ADDED,
    DELETED,
    GAP,
    UNCLEAR,
    UNDERLINED,
    Alternatives,
    Letter,
    Nodes,
    reading,
)
from scoring.document import WITNESS

_PREAMBLE = r"""% Run lualatex three times; pdflatex will do for everyday Latin letters.
% If it reports a missing character, name a \setmainfont that has it.
\documentclass[11pt]{article}
\usepackage{iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\usepackage{lmodern}\else\usepackage{fontspec}
  \IfFontExistsTF{Noto Serif}{\setmainfont{Noto Serif}}{%
    \IfFontExistsTF{DejaVu Serif}{\setmainfont{DejaVu Serif}}{}}
\fi
\tracinglostchars=2
\usepackage[series={A,B,C},nofamiliar,noend,noeledsec,noledgroup]{reledmac}
% Series A is what witnesses attest, B what editors, models and readers offer, and C the notes.
\Xarrangement[A]{paragraph}\Xarrangement[B]{paragraph}
\Xnumberonlyfirstinline\Xsymlinenum{$\parallel$}
\Xtxtbeforenotes[B]{\textsc{Conjectures and proposals.} }
\firstlinenum{5}\linenumincrement{5}
\setlength{\parindent}{0pt}
\newcommand{\deleted}[1]{[\![#1]\!]}
\newcommand{\added}[1]{\textbackslash{}#1/}
\newcommand{\unclear}[1]{#1\textsuperscript{?}}
\begin{document}"""
_MARKS = {DELETED: "deleted", ADDED: "added", UNCLEAR: "unclear", UNDERLINED: "underline"}
_MARKS_KEY = (
    r"In a witness, words are \deleted{deleted}, \added{added}, \unclear{unclear} or lost [\dots]."
)
_SPECIAL = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]`"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    '"': r"\textquotedbl{}",
    "\u00a0": "~",
    "\t": r"\quad{}",
}
# The second pattern keeps pairs such as -- and << from becoming one sign.
_NEEDS_CARE = regex.compile(
    r"""[#$%&_{}\[\]`\\^~"\u00a0\t]|([-<>,'])(?=\1)|(?<= ) |[\p{Cc}\p{Zs}\p{Cf}]"""
)


def write_latex(edition: Edition) -> bytes:
    rows = [_PREAMBLE, rf"\section*{{{_escaped(edition.title)}}}", _escaped(edition.attribution)]
    entries = defaultdict(list)
    for entry in apparatus_of(edition):
        entries[entry.line].append(entry)
    rows.append(r"\par\bigskip\beginnumbering")
    for line in published_lines(edition.body):
        headings = (each.text for each in edition.body.headings if each.offset == line.start)
        above = r"\medskip" if line.blanks else ""
        above += "".join(rf"\textsc{{{_escaped(text)}}}\endgraf\nobreak" for text in headings)
        indent = len(line.text.expandtabs(4)) - len(line.text.expandtabs(4).lstrip())
        nodes = line.nodes[len(line.text) - len(line.text.lstrip()) :]
        # reledmac counts a wrapped line twice, so each line's number is set explicitly.
        rows.append(
            rf"\pstart{f'[{{{above}}}]' if above else ''}\hangindent=2em\setline{{{line.number}}}"
            rf"\hspace*{{{indent / 2}em}}{''.join(map(_notes, entries[line.number]))}"
            rf"{_nodes(nodes)}\pend"
        )
    rows.append(r"\endnumbering\bigskip\small")
    for each in edition.about.witnesses:
        rows.append(rf"\textbf{{{_escaped(each.siglum)}}}\quad {_escaped(described(each))}\par")
    said = [_escaped(KEY), _MARKS_KEY] if edition.about.witnesses else [_escaped(KEY)]
    rows += [r"\medskip", *said, *map(_escaped, provenance(edition)), r"\end{document}", ""]
    return "\n".join(rows).encode()


def _notes(entry: ApparatusEntry) -> str:
    series = defaultdict(list)
    for variant in entry.variants:
        series[{WITNESS: "A", NOTE: "C"}.get(variant.origin, "B")].append(_variant(variant))
    options = "" if entry.lemma else "[nosep]"
    notes = "".join(
        rf"\{name}footnote{options}{{{' $|$ '.join(each)}}}" for name, each in series.items()
    )
    return rf"\edtext{{}}{{\lemma{{{_escaped(entry.lemma)}}}{notes}}}"


def _variant(variant: Variant) -> str:
    label = _escaped(variant.label if variant.origin == WITNESS else f"({variant.label})")
    remark = rf"\textit{{{_escaped(variant.remark)}}}" if variant.remark else ""
    said = [remark, _nodes(variant.nodes), rf"\textit{{{label}}}" if variant.label != NOTE else ""]
    return " ".join(filter(None, said))


def _nodes(nodes: Nodes) -> str:
    parts = []
    for italic, group in groupby(nodes, key=lambda n: n.italic if isinstance(n, Letter) else None):
        run = tuple(group)
        if italic is not None:
            parts.append((r"\emph{%s}" if italic else "%s") % _escaped(reading(run)))
        for node in run:
            if isinstance(node, Alternatives):
                parts.append(f"{{[}}{' / '.join(map(_nodes, node.options))}{{]}}")
            elif not isinstance(node, Letter):
                is_gap = node.kind == GAP
                parts.append(
                    r"{[\dots]}" if is_gap else rf"\{_MARKS[node.kind]}{{{_nodes(node.nodes)}}}"
                )
    return "".join(parts)


def _escaped(text: str) -> str:
    def replacement(found: regex.Match[str]) -> str:
        sign = found[0]
        if found[1]:
            return sign + r"\kern0pt{}"
        if sign == " ":
            return r"\ " if text[found.start() - 1 : found.start()] == " " else " "
        return _SPECIAL.get(sign, " " if sign.isspace() else "")

    return _NEEDS_CARE.sub(replacement, text)
