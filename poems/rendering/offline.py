"""The site's styles and scripts packed into one HTML file that needs no server."""

import json
from base64 import b64encode
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

import regex
from django.utils.safestring import SafeString, mark_safe

from poems.rendering.fonts import font_file

STATIC = Path(__file__).resolve().parent.parent / "static" / "poems"

_IMPORT = regex.compile(r'(?<= from ")\./([\w-]+\.js)')
_FONT = regex.compile(r'(?<=url\(")\.\./(fonts/[^"]+)')


@dataclass(frozen=True)
class OfflineAssets:
    styles: str
    import_map: SafeString
    script: str
    policy: str


def modules(entry: str = "main.js") -> dict[str, str]:
    """The source of `entry` and of every module that it imports, by file name."""
    found: dict[str, str] = {}
    waiting = [entry]
    while waiting:
        name = waiting.pop()
        if name not in found:
            found[name] = (STATIC / name).read_text(encoding="utf-8")
            waiting += _IMPORT.findall(found[name])
    return found


@cache
def offline_assets() -> OfflineAssets:
    """Browsers refuse modules at `file:` addresses, so an import map gives each a `data:` one."""
    addresses = {
        name: data_address("text/javascript", _IMPORT.sub(r"\1", source).encode())
        for name, source in modules().items()
    }
    import_map = json.dumps(
        {"imports": {name: addresses[name] for name in addresses if name != "main.js"}}
    )
    styles = "".join(
        (STATIC / name).read_text(encoding="utf-8")
        for name in ("site.css", "verse.css", "remix.css")
    )
    digest = b64encode(sha256(import_map.encode()).digest()).decode()
    return OfflineAssets(
        data_address("text/css", _with_fonts(styles).encode()),
        mark_safe(import_map),  # File names and base64 only.
        addresses["main.js"],
        f"default-src 'none'; script-src data: 'sha256-{digest}'; style-src data:; font-src data:",
    )


def font_faces() -> str:
    """The site's `@font-face` rules, each with its font."""
    lines = (STATIC / "site.css").read_text(encoding="utf-8").splitlines(keepends=True)
    return _with_fonts("".join(line for line in lines if line.startswith("@font-face")))


def _with_fonts(styles: str) -> str:
    return _FONT.sub(
        lambda name: data_address("font/woff2", font_file(name[1]).read_bytes()), styles
    )


def data_address(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"
