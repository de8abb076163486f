"""The settings of a paragraph or a run, with those that it inherits from its style."""

from typing import Any

import regex

Element = Any
Properties = dict[str, str]
"""Settings by path, such as `ind/left` or `i/val`. A tab stop is `tab/<position>`."""

_TWIPS = 20
_LENGTH = regex.compile(r"(-?[0-9]{1,9}(?:\.[0-9]+)?)(pt)?")


def name_of(tag: Any) -> str:
    return str(tag).rpartition("}")[2]


def attributes_of(element: Element) -> dict[str, str]:
    return {name_of(name): value for name, value in element.items()}


def properties_of(holder: Element) -> Properties:
    found: Properties = {}
    for child in () if holder is None else holder:
        tag = name_of(child.tag)
        if tag == "numPr":
            found |= properties_of(child)
        elif tag == "tabs":
            stops = map(attributes_of, child)
            found |= {f"tab/{stop.get('pos')}": stop.get("val", "") for stop in stops}
        else:
            attributes = attributes_of(child) or {"val": "1"}
            found |= {f"{tag}/{name}": value for name, value in attributes.items()}
    if "ind/firstLine" in found:  # A first-line indent cancels an inherited hanging indent.
        found.setdefault("ind/hanging", "0")
    return found


def is_on(properties: Properties, name: str) -> bool:
    return properties.get(name, "0") not in ("0", "false", "off")


def to_points(written: str) -> float:
    length = _LENGTH.fullmatch(written)
    return float(length[1]) / (1 if length[2] else _TWIPS) if length else 0


def points(properties: Properties, *names: str) -> float:
    return to_points(next((properties[name] for name in names if name in properties), ""))


def whole_number(properties: Properties, name: str, default: int = 0) -> int:
    written = properties.get(name, "")
    return int(written) if written.isdecimal() and len(written) < 7 else default


class Styles:
    def __init__(self, root: Element) -> None:
        self._own: dict[str, Properties] = {}
        self._resolved: dict[str, Properties] = {"": {}}
        self.defaults: Properties = {}
        self.usual = ""
        for holder in root.iterfind("{*}docDefaults/*/*"):
            self.defaults |= properties_of(holder)
        for style in root.iterfind("{*}style"):
            attributes = attributes_of(style)
            key = attributes.get("styleId", "")
            self._own[key] = (
                properties_of(style)
                | properties_of(style.find("{*}pPr"))
                | properties_of(style.find("{*}rPr"))
            )
            if attributes.get("type") == "paragraph" and is_on(attributes, "default"):
                self.usual = key

    def resolved(self, key: str) -> Properties:
        if key not in self._resolved:
            properties: Properties = {}
            base = key
            for _ in range(20):  # A style may be based on itself.
                own = self._own.get(base, {})
                properties, base = own | properties, own.get("basedOn/val", "")
            self._resolved[key] = properties
        return self._resolved[key]
