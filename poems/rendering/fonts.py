"""The typeface, cut down from an installed copy of Source Serif to what Latin-script pages need.

The font's packages on PyPI hold only whole desktop fonts. Roman and italic would add 288 KB to a
page, and the subsets add 33 KB. Other scripts use the reader's own serif.
"""

from io import BytesIO
from pathlib import Path

from django.conf import settings
from font_source_serif_pro import font_directory

from poems.rendering.whole_files import write_whole

_SIGNS = [*range(0xA2, 0xA9), *range(0xAE, 0xB7), *range(0xBC, 0xBF)]
_LATIN = sorted({*range(0x20, 0x100), 0x152, 0x153, *range(0x2010, 0x2027), 0x203A} - set(_SIGNS))
# `site.css` has the same ranges, so that these are fetched only by a page that needs them.
_EXTENDED = [*_SIGNS, *range(0x100, 0x152), *range(0x154, 0x250), *range(0x1E00, 0x1F00)]
# The folder's number changes with the subsets, since browsers and data folders keep old ones.
FONTS = {
    "fonts/1/roman.woff2": ("Regular", _LATIN),
    "fonts/1/italic.woff2": ("It", _LATIN),
    "fonts/1/roman-extended.woff2": ("Regular", _EXTENDED),
    "fonts/1/italic-extended.woff2": ("It", _EXTENDED),
}


def font_file(name: str) -> Path:
    """The subset called `name`, made in the data folder the first time that it is asked for."""
    path: Path = settings.REMIXCMS_HOME / "static" / name
    if not path.exists():
        write_whole(path, _subset(*FONTS[name]))
    return path


def _subset(style: str, characters: list[int]) -> bytes:
    from fontTools import subset

    source = Path(font_directory, f"SourceSerifPro-{style}.otf")
    options = subset.Options(
        flavor="woff2",
        hinting=False,
        desubroutinize=True,
        layout_features=["kern", "liga", "onum", "pnum"],
        # The licence reserves the font's name for unaltered copies, and asks that its notices stay.
        name_IDs=[0, 13, 14],
    )
    font = subset.load_font(source, options)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=characters)
    subsetter.subset(font)
    outlines = font["CFF "].cff
    outlines.fontNames = [f"PoemSerif-{style}"]
    outlines.topDictIndex[0].FullName = outlines.topDictIndex[0].FamilyName = "Poem Serif"
    subset.save_font(font, file := BytesIO(), options)
    return file.getvalue()
