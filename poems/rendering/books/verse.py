"""The site's verse, fitted to e-readers, most of which know no CSS variables."""

from typing import Any

from poems.rendering.verse import columns, direction_of

_COLUMN, _HANG = 0.47, 1.5  # In ems, as in `verse.css`.
_DEEPEST_PRINTED, _DEEPEST_ON_SCREEN = 19, 9
"""The deepest indent of a poem, in ems."""
_DEEPEST_VW = 45
"""The same in hundredths of the page's width, for an e-reader that understands `min`."""


def set_verse(chapter: Any, is_printed: bool) -> None:
    for facing in chapter.find_class("facing"):
        if all("fitted" in verse.classes for verse in facing.find_class("verse")):
            facing.classes.add("abreast")
    for verse in chapter.find_class("verse"):
        for heading in verse.findall("h2"):
            heading.tag = "h3"
        direction = verse.getparent().get("dir") if verse.get("dir") is None else ""
        verse.set("dir", direction or direction_of("".join(verse.itertext())))
        _indent(verse, "right" if verse.get("dir") == "rtl" else "left", is_printed)


def _indent(verse: Any, side: str, is_printed: bool) -> None:
    """Deep indents shrink together, so that a narrow page keeps their order and room for words."""
    widths = {each: _COLUMN * columns(each.text or "") for each in verse.find_class("indent")}
    deepest = max(widths.values(), default=0)
    scale = min(1, (_DEEPEST_PRINTED if is_printed else _DEEPEST_ON_SCREEN) / (deepest or 1))
    for indent, width in widths.items():
        lengths, hanging = [f"{scale * width:.2f}em"], [f"{scale * width + _HANG:.2f}em"]
        turned = [f"-{hanging[0]}"]
        if scale < 1 and not is_printed:
            lengths.append(f"min({width:.2f}em, {_DEEPEST_VW * width / deepest:.1f}vw)")
            hanging.append(f"calc({lengths[1]} + {_HANG}em)")
            turned.append(f"calc(-1 * {hanging[1]})")
        indent.set("style", _declared("width", lengths))
        if "paragraph" not in (line := indent.getparent()).classes:
            style = _declared(f"padding-{side}", hanging), _declared("text-indent", turned)
            line.set("style", " ".join(style))


def _declared(name: str, values: list[str]) -> str:
    """The last value that a reader understands holds."""
    return " ".join(f"{name}: {value};" for value in values)
