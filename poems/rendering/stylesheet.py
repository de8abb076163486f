"""A site's colours as a stylesheet. Its address spells them out, so a browser may keep it."""

from textwrap import wrap

from poems.models import SiteSettings
from poems.models.colours import Palette
from poems.models.site_form import SCHEMES


def colours_key(site: SiteSettings) -> str | None:
    """None for the colours that `site.css` has already."""
    key = _key(site)
    return None if key == _key(SiteSettings()) else key


def stylesheet(key: str) -> str:
    colours = [f"#{digits}" for digits in wrap(key, 6)]
    rules = []
    for palette in (Palette("light", *colours[:3]), Palette("dark", *colours[3:])):
        shades = " ".join(f"--{name}: {shade};" for name, shade in palette.shades().items())
        query = f"screen and (prefers-color-scheme: {palette.scheme})"
        rules.append(f"@media {query} {{ :root {{ {shades} }} }}\n")
    return "".join(rules)


def _key(site: SiteSettings) -> str:
    palettes = map(site.palette, SCHEMES)
    return "".join(each.paper + each.ink + each.accent for each in palettes).replace("#", "")
