"""One `TEI` element being read: its ids, its witnesses, and a tally of what cannot be kept."""

from collections import Counter
from functools import cached_property

import regex
from lxml import etree

from poems.formats.imported import FormatError
from poems.formats.tei.building import Element
from poems.formats.tei.header import APPLICATION
from poems.formats.tei.parsing import id_of, pointers, text_of
from poems.variorum.edition import MAX_SIGLUM_LENGTH, MAX_WITNESSES, Witness

MAX_STEPS = 6_000_000
"""Characters and elements visited in one file, once for the text and once for each witness."""


class Allowance:
    def __init__(self) -> None:
        self._left = MAX_STEPS

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise FormatError("Its texts and witnesses are too long together. Import it in parts.")


class Source:
    def __init__(self, document: Element, allowance: Allowance) -> None:
        self.document, self.allowance = document, allowance
        self.order = {element: at for at, element in enumerate(document.iter())}
        self.by_id = {id_of(each): each for each in reversed(self.order) if id_of(each)}
        self.left_out: Counter[str] = Counter()
        self.is_ours = document.find(f"teiHeader//application[@ident='{APPLICATION}']") is not None
        self.witnesses: dict[str, Witness] = {}
        """By the name that `wit` uses, in the order declared; without transcriptions."""
        self.undeclared: list[str] = []
        self._groups: dict[str, set[str]] = {}
        self._declare()
        self._bring_in_stand_off_apparatus()

    def names_of(self, witness: str) -> set[str]:
        """Its own name, and those of the groups that it is in."""
        return {witness, *self._groups.get(witness, ())}

    def name_behind(self, pointer: str) -> str:
        """Whom or what a `resp`, `source` or `wit` points at, in a few words."""
        if pointer in self.witnesses:
            return self.witnesses[pointer].siglum
        found = self.by_id.get(pointer)
        if found is None:
            return pointer
        named = next(found.iter("name", "persName"), None)
        return found.get("n") or (pointer if named is None else text_of(named))

    @cached_property
    def renditions(self) -> dict[str, str]:
        return {id_of(each): text_of(each) for each in self.document.iter("rendition")}

    def look_of(self, element: Element) -> str:
        named = (self.renditions.get(each, each) for each in pointers(element, "rendition"))
        return " ".join([element.get("rend", ""), element.get("style", ""), *named]).lower()

    def _declare(self) -> None:
        cited = dict.fromkeys(
            name
            for each in self.document.iter("lem", "rdg", "rdgGrp")
            for name in pointers(each, "wit")
        )
        for element in self.document.iter("witness"):
            if name := id_of(element) or element.get("sigil") or element.get("n"):
                self._add(name, element)
                self._groups[name] = {id_of(each) for each in element.iterancestors("listWit")}
        for name in cited:
            is_group = name in self.by_id and self.by_id[name].tag == "listWit"
            if name and name not in self.witnesses and not is_group:
                self.undeclared += [name] * (name not in self.by_id)
                self._add(name, self.by_id.get(name))

    def _add(self, name: str, element: Element | None) -> None:
        if len(self.witnesses) >= MAX_WITNESSES:
            raise FormatError(f"It has more than {MAX_WITNESSES} witnesses.")
        element = etree.Element("witness") if element is None else element

        def part(*paths: str) -> str:
            return next(filter(None, (text_of(element.find(path)) for path in paths)), "")

        siglum = part("abbr[@type='siglum']", "idno[@type='siglum']") if self.is_ours else ""
        siglum = regex.sub(r"\s+", "_", siglum or name)[:MAX_SIGLUM_LENGTH]
        while any(each.siglum == siglum for each in self.witnesses.values()):
            siglum = f"{len(self.witnesses)}-{siglum}"[:MAX_SIGLUM_LENGTH]
        if self.is_ours:
            description = part("note[@type='description']")
        else:
            description = text_of(element).removeprefix(part("label", "abbr")).lstrip("—–-:. ")
        self.witnesses[name] = Witness(
            siglum,
            "",
            title=part("title") if self.is_ours else "",
            description=description,
            date=part(".//origDate", ".//date"),
            repository=part(".//repository", "orgName[@type='repository']"),
            corrections=part("note[@type='corrections']"),
        )

    def _bring_in_stand_off_apparatus(self) -> None:
        """Turn each `app` that points at its lemma into one that holds it."""
        for app in [each for each in self.document.iter("app") if each.get("from")]:
            first = self.by_id.get(pointers(app, "from")[0] if pointers(app, "from") else "")
            last = next((self.by_id.get(name) for name in pointers(app, "to")), first)
            parent = None if first is None else first.getparent()
            if not app.get("to") and parent is not None and app.getparent() is parent:
                last = app.getprevious() if first is not None and first.tag == "anchor" else first
            if first is not None and first.tag == "l" and first is last:
                holder = etree.Element("seg")
                holder.text, first.text = first.text, None
                holder.extend(first)
                first.append(holder)
                parent, first, last = first, holder, holder
            in_line = parent is not None and (
                parent.tag == "l" or any(True for _ in parent.iterancestors("l"))
            )
            if (
                parent is None
                or first is None
                or last is None
                or not in_line
                or last.getparent() is not parent
            ):
                continue
            covered = list(parent)[parent.index(first) : parent.index(last) + 1]
            if covered and not any(app is each for one in covered for each in one.iter("app")):
                self._wrap(parent, covered, app)

    def _wrap(self, parent: Element, covered: list[Element], app: Element) -> None:
        inline = etree.Element("app")
        parent.insert(parent.index(covered[0]), inline)
        inline.tail, covered[-1].tail = covered[-1].tail, None
        etree.SubElement(inline, "lem").extend(covered)
        inline.extend(each for each in list(app) if each.tag != "lem")
        app.text = None
        etree.strip_elements(app, "lem")
        app.tag = "anchor"
