"""Writing the `standOff` element: scores, selections, editors' decisions and notes."""

from collections.abc import Iterator

from poems.formats.tei.building import Element, Ids, add, add_text
from poems.formats.tei.line import Cited
from poems.variorum.edition import NOTE, Edition
from poems.variorum.lines import place_of, published_lines
from poems.variorum.offers import placed_annotations
from scoring.authorship import MODEL, PERSON, UNKNOWN
from scoring.document import EDITOR
from scoring.language.words import find_words

AUTHORS = {
    PERSON: "A person wrote these words.",
    MODEL: "A language model wrote these words.",
    UNKNOWN: "It is not known who wrote these words.",
}


def write_stand_off(stand_off: Element, edition: Edition, ids: Ids, cited: Cited) -> None:
    if cited.weights:
        library = add(stand_off, "fvLib", n="model scores")
        for name, weight in cited.weights.items():
            structure = add(library, "fs", id=name, type="model-score")
            add(add(structure, "f", name="logProbNats"), "numeric", value=f"{weight.score:.3f}")
            add(add(structure, "f", name="menuShare"), "numeric", value=f"{weight.share:.6g}")
    lists: dict[str, Element] = {}

    def annotate(kind: str, target: str, motivation: str, who: str = "") -> Element:
        if kind not in lists:
            lists[kind] = add(stand_off, "listAnnotation", type=kind)
        if who:
            cited.responsible.add(who)
        name = ids.of(f"{kind}-{len(lists[kind]) + 1}")
        resp = who and ids.to(who)
        return add(
            lists[kind], "annotation", id=name, target=target, motivation=motivation, resp=resp
        )

    for offer, app, selected in cited.offers:
        if offer.selected is not None:
            said = annotate("reader-selection", f"#{selected or app}", "highlighting", "reader")
            if offer.selected:
                note = add(said, "note", "The reader selected ")
                add(note, "mentioned", offer.selected)
                add_text(note, ".")
            else:
                add(said, "note", "The reader selected a word that has since been withdrawn.")
    for target, kind, words in _decisions(edition, ids, cited) if edition.has(EDITOR) else ():
        add(annotate("editor-decision", target, "moderating", EDITOR), "note", words, type=kind)
    for place, each in placed_annotations(edition):
        if each.kind == NOTE:
            said = annotate("line-note", ids.to(f"l{place.line}"), "commenting")
            if each.lemma:
                add(said, "note", each.lemma, type="lemma", n=place.start, space="preserve")
            add(said, "note", each.text, type="text", space="preserve")
            if each.by:
                add(said, "note", each.by, type="author")
    if cited.spans:
        meanings = add(stand_off, "interpGrp", type="authorship")
        for name, meaning in AUTHORS.items():
            add(meanings, "interp", meaning, id=ids.of(f"by-{name}"), n=name)
        spans = add(stand_off, "spanGrp", type="authorship")
        for span, first, last in cited.spans:
            where = {"from_": f"#{first}", "to": f"#{last}", "ana": ids.to(f"by-{span['by']}")}
            add(spans, "span", span.get("model", ""), type="authorship", **where)


def _decisions(edition: Edition, ids: Ids, cited: Cited) -> Iterator[tuple[str, str, str]]:
    """Yield each decision's target, kind and wording. Vetoed words are counted, not named."""
    recipe = edition.document["recipe"] if edition.document else {}
    lines = published_lines(edition.body)
    apps = {offer.place: app for offer, app, _ in cited.offers}
    words = {word.start: word for word in find_words(edition.body.text)} if recipe else {}
    for key, kind, did in (("pins", "pin", "pinned open"), ("closed", "closure", "closed")):
        for word in (words[start] for start in recipe.get(key, []) if start in words):
            place = place_of(lines, word.start, word.end)
            target = f"#{apps[place]}" if place in apps else ids.to(f"l{place.line}")
            yield target, kind, f"The editor {did} the word “{word.text}”."
    if count := recipe.get("vetoes"):
        yield ids.to("poem"), "veto", f"Proposals vetoed before this table was scored: {count}."
    for offer, app, _ in cited.offers:
        if offer.withdrawn:
            yield f"#{app}", "veto", f"Proposals withdrawn from this menu: {offer.withdrawn}."
