"""Reading the text to publish from TEI, with its notes, conjectures and proposals."""

from dataclasses import replace

from poems.formats.tei.building import Element
from poems.formats.tei.line import READING_TYPES
from poems.formats.tei.parsing import id_of, pointers, preferred, text_of
from poems.formats.tei.source import Source
from poems.formats.tei.spacing import BOOKMARK, is_bookmark, settled
from poems.formats.tei.walking import ITALIC, TeiWalk, holds_lines, inherited, readings_in
from poems.variorum.edition import CONJECTURE, NOTE, Annotation
from poems.variorum.lines import Place
from poems.variorum.transcription import GAP_SIGN, Marked, Nodes, letters, reading
from scoring.document import COMPOSED

_ORIGINS = {name: origin for origin, name in READING_TYPES.items()}
_NAMES = {
    "speaker": "speakers’ names",
    "stage": "stage directions",
    "fw": "running heads and catchwords",
    "metamark": "scribal marks",
    "figure": "figures",
    "label": "labels",
}


class BaseWalk(TeiWalk):
    """Takes the lemma, and where an `app` has none, the reading of the witness called `base`."""

    def __init__(self, source: Source, poem: Element, skipped: set[Element], base: str) -> None:
        super().__init__(source, poem, skipped)
        self._names = source.names_of(base)
        self.has_lemma = self.lacks_lemma = self.is_composed = False
        self.epigraph = ""
        self._marked: list[Element] = []
        self._said: list[tuple[Element, Annotation]] = []
        self._between: dict[Element, int] = {}
        """Elements outside any line, with the number of lines before them."""
        self._prose: set[Element] = set()
        self._open: dict[Element, int] = {}

    def enter(self, element: Element) -> None:
        tag = element.tag
        if self.nodes is None:
            self._between[element] = len(self.lines)
        elif tag in ("app", "note", "del", "choice", "witDetail", "supplied") or id_of(element):
            self._open[element] = len(self._marked)
            self.add([Marked(f"{BOOKMARK}{len(self._marked)}", ())])
            self._marked.append(element)
        if tag in ("delSpan", "addSpan"):
            did = "struck through" if tag == "delSpan" else "added"
            self._between[element] = len(self.lines) + 1
            self._say(element, f"In the source, a passage that begins here is {did}.")

    def leave(self, element: Element) -> None:
        if element in self._open:
            self.add([Marked(f"{BOOKMARK}{self._open.pop(element)}", ())])

    def empty_line(self, nodes: Nodes) -> None:
        for node in nodes:
            if isinstance(node, Marked):
                self._between[self._marked[int(node.kind[1:])]] = len(self.lines)

    def prose(self, element: Element) -> None:
        block = next(
            (each for each in (element, *element.iterancestors()) if each.tag in ("p", "ab")),
            element,
        )
        if block not in self._prose:
            self._prose.add(block)
            self.source.left_out["passages of prose"] += 1

    def aside(self, element: Element) -> None:
        tag = str(element.tag)
        if tag in ("note", "witDetail"):
            self._note(element, element)
        elif tag == "head" and self.nodes is None:
            self.line(element, is_heading=True)
        elif tag == "epigraph" and not self.epigraph:
            rows = element.iter("l", "bibl") if holds_lines(element) else ()
            self.epigraph = "\n".join(map(text_of, rows)) or text_of(element)
        elif tag in _NAMES or (text_of(element) and tag != "listWit"):
            self.source.left_out[_NAMES.get(tag, f"{tag} elements")] += 1

    def apparatus(self, app: Element) -> None:
        readings = readings_in(app)
        lemma = next((each for each in readings if each.tag == "lem"), None)
        self.has_lemma |= lemma is not None
        if lemma is None:
            self.lacks_lemma |= any(inherited(each, "wit") for each in readings)
            lemma = next((e for e in readings if self._names & set(inherited(e, "wit"))), None)
        if lemma is not None:
            self.visit(lemma)
        if self.nodes is None:
            self._between[app] = len(self.lines)
        for each in readings:
            if each is not lemma and not inherited(each, "wit"):
                self._unattested(app, each)
        for note in app.iter("note", "witDetail"):
            if lemma is None or lemma not in note.iterancestors():
                self._note(app, note)

    def _unattested(self, app: Element, rdg: Element) -> None:
        """Record a reading that has no witness. It is a conjecture unless its `type` differs."""
        origin = _ORIGINS.get(rdg.get("type", ""), CONJECTURE)
        makers = inherited(rdg, "resp") or inherited(rdg, "source")
        by = ", ".join(filter(None, map(self.source.name_behind, makers)))
        if origin == COMPOSED:
            self.is_composed = True
        elif self.nodes is None or holds_lines(rdg):
            self.source.left_out["conjectures that add, move or remove whole lines"] += 1
        else:
            self._say(app, self._text_of(rdg), origin, by)

    def _note(self, place: Element, note: Element) -> None:
        """Record a note, after the sigla that it refers to: alone, "omits line 8" is unclear."""
        subjects = pointers(note, "wit")
        for target in (self.source.by_id.get(name) for name in pointers(note, "target")):
            if target is not None and target.tag in ("rdg", "lem"):
                subjects += inherited(target, "wit") or inherited(target, "source")
        subject = " ".join(map(self.source.name_behind, subjects))
        if text := text_of(note):
            by = ", ".join(map(self.source.name_behind, pointers(note, "resp")))
            self._say(place, f"{subject}: {text}" if subject else text, by=by)

    def special(self, element: Element, look: str) -> bool:
        tag = element.tag
        if tag == "del":
            if self.nodes is None:
                self.prose(element)
            elif text := text_of(element):
                self._say(element, f"Deleted in the source: “{text}”.")
        elif tag == "gap":
            self.add(list(letters(GAP_SIGN)))
        elif tag == "choice" and (chosen := preferred(element)) is not None:
            self.visit(chosen)
            for other in element:
                if other is not chosen and self.nodes is not None:
                    self._say(element, f"The source also has “{text_of(other)}” ({other.tag}).")
        else:
            if tag == "supplied" and self.nodes is not None:
                self._say(element, "Supplied by the source’s editor.")
            if tag in ("q", "said") and self.nodes is not None:
                self.source.left_out["quotation marks that a tag implies"] += 1
            if tag == "g" and not element.text and self.nodes is not None:
                self.source.left_out["glyphs that have no text"] += 1
            is_styled = tag == "hi" and look.strip() and not ITALIC.search(look)
            if self.nodes is not None and (is_styled or tag in ("add", "unclear")):
                marks = "marks of addition, doubt and emphasis other than italics (the words are)"
                self.source.left_out[marks] += 1
            return False
        return True

    def _text_of(self, element: Element) -> str:
        said, left_out = len(self._said), self.source.left_out.copy()
        text = reading(settled(self.collected(element)))
        del self._said[said:]
        self.source.left_out = left_out
        return text

    def _say(self, element: Element, text: str, kind: str = NOTE, by: str = "") -> None:
        self._said.append((element, Annotation(0, text, kind, by=by)))

    def places(self) -> dict[Element, Place]:
        """Where the file's elements are in the verse, headings not counted."""
        found: dict[Element, Place] = {}
        numbers = [0]
        for line in self.lines:
            numbers.append(number := numbers[-1] + (not line.is_heading))
            text = reading(line.visible)
            column = 0
            for node in line.nodes:
                column += not is_bookmark(node)
                if isinstance(node, Marked):
                    element = self._marked[int(node.kind[1:])]
                    start = found[element].start if element in found else column
                    if not self.source.is_ours and start < column and text[start] == " ":
                        start += 1
                    place = Place(number, min(start, column), column)
                    found[element] = Place(max(1, number), 0, 0) if line.is_heading else place
        outside = {
            element: Place(max(1, numbers[min(count, len(self.lines))]), 0, 0)
            for element, count in self._between.items()
        }
        lines = zip(self.lines, numbers[1:], strict=True)
        return outside | found | {line.element: Place(max(1, n), 0, 0) for line, n in lines}

    def annotations(self, places: dict[Element, Place], texts: list[str]) -> list[Annotation]:
        return [at_place(each, places[el], texts) for el, each in self._said if el in places]


def at_place(annotation: Annotation, place: Place, texts: list[str]) -> Annotation:
    lemma = texts[place.line - 1][place.start : place.end]
    column = place.start if lemma or annotation.kind != NOTE else 0
    return replace(annotation, line=place.line, lemma=lemma, column=column)
