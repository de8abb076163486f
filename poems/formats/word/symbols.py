"""Characters of the Symbol and Wingdings fonts, which Word stores by their place in the font."""

from string import ascii_lowercase, ascii_uppercase

_SYMBOL = {
    **{chr(code): chr(code) for code in range(0x20, 0x7F)},
    **dict(zip(ascii_lowercase, "αβχδεφγηιϕκλμνοπθρστυϖωξψζ", strict=True)),
    **dict(zip(ascii_uppercase, "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True)),
    **dict(zip("\"$'*-@\\^`~", "∀∃∋∗−≅∴⊥‾∼", strict=True)),
    **dict(zip(map(chr, range(0xA1, 0xBF)), "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—", strict=True)),
    **dict(zip("\xc0\xc6\xd2\xd3\xd4\xd6\xd7\xe0\xe5\xf2", "ℵ∅®©™√⋅◊∑∫", strict=True)),
}
# Those that Word's AutoCorrect puts in for typed faces and arrows, and the usual bullets.
_WINGDINGS = dict(zip("JKL\xdf\xe0\xe7\xe8\xfc\xfbl\xa7\xab", "☺😐☹←→⇐⇒✓✗●▪★", strict=True))
_FONTS = {"symbol": _SYMBOL, "wingdings": _WINGDINGS}

UNKNOWN = "\ufffd"


def is_symbol_font(font: str) -> bool:
    return font.lower() in _FONTS


def symbol(font: str, code: int) -> str:
    if not 0xF000 <= code <= 0xF0FF and (code > 0xFF or not is_symbol_font(font)):
        return chr(code) if 0x20 <= code < 0xD800 or 0xE000 <= code < 0xFFFE else UNKNOWN
    place = chr(code & 0xFF)
    return place if place == " " else _FONTS.get(font.lower(), {}).get(place, UNKNOWN)
