"""The small part of CSS that word processors use for italics, indents and spacing."""

from collections import defaultdict
from typing import Any

import regex

Style = dict[str, str]

_POINTS = {
    "pt": 1,
    "px": 0.75,
    "in": 72,
    "cm": 28.35,
    "mm": 2.835,
    "em": 12,
    "rem": 12,
    "ch": 9,
    "pc": 12,
    "%": 4.5,
}
_LENGTH = regex.compile(r"(-?(?:[0-9]{1,6}(?:\.[0-9]*)?|\.[0-9]+))([a-z%]*)")
_SELECTOR = regex.compile(r"([a-z0-9]*)(\.[\w-]+)?")
_SIDES = {1: (0, 0, 0), 2: (0, 0, 1), 3: (0, 2, 1), 4: (0, 2, 3)}

_HEADINGS = {
    f"h{level}": {"font-weight": "bold", "margin-top": "1em", "margin-bottom": "1em"}
    for level in range(1, 7)
}
_DEFAULTS: dict[str, Style] = {
    **_HEADINGS,
    **{tag: {"font-style": "italic"} for tag in ("i", "em", "cite", "dfn", "var")},
    **{tag: {"font-weight": "bold"} for tag in ("b", "strong")},
    "p": {"margin-top": "1em", "margin-bottom": "1em"},
    "pre": {"white-space": "pre", "margin-top": "1em", "margin-bottom": "1em"},
    "blockquote": {"margin-left": "36pt", "margin-top": "1em", "margin-bottom": "1em"},
    "dd": {"margin-left": "36pt"},
}


def points(style: Style, name: str) -> float:
    length = _LENGTH.fullmatch(style.get(name, ""))
    return float(length[1]) * _POINTS.get(length[2], 0) if length else 0


def declarations(text: str) -> Style:
    style: Style = {}
    for declaration in text.lower().replace("!important", "").split(";"):
        name, _, value = (part.strip() for part in declaration.partition(":"))
        values = value.split()
        if name in ("margin", "padding") and len(values) in _SIDES:
            sides = zip(("top", "bottom", "left"), _SIDES[len(values)], strict=True)
            style |= {f"{name}-{side}": values[at] for side, at in sides}
        elif name == "font":
            style["font-style"] = "italic" if "italic" in values else "normal"
        elif value:
            style[name.replace("inline-start", "left")] = value
    return style


class Stylesheet:
    """Rules whose selector is `tag`, `.class` or `tag.class`. Others are ignored."""

    def __init__(self, text: str) -> None:
        self._rules: dict[str, Style] = defaultdict(dict)
        text = "".join(part.partition("/*")[0] for part in text.split("*/"))
        depth = 0
        for rule in text.replace("<!--", "").split("}"):
            *heads, body = rule.split("{")
            depth += len(heads)
            if depth == 1 and heads:  # Rules inside `@media` may not apply.
                for selector in heads[0].rpartition(";")[2].lower().split(","):
                    if _SELECTOR.fullmatch(selector.strip()):
                        self._rules[selector.strip()] |= declarations(body)
            depth = max(0, depth - 1)

    def style_of(self, element: Any) -> Style:
        classes = [f".{name}" for name in element.get("class", "").lower().split()]
        style = dict(_DEFAULTS.get(element.tag, {}))
        for selector in (element.tag, *classes, *(element.tag + name for name in classes)):
            style |= self._rules.get(selector, {})
        return style | declarations(element.get("style", ""))
