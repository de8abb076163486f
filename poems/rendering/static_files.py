"""Static files that are made in the data folder: the fonts, and the styles for a host's pages."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import tinycss2
from django.conf import settings
from django.contrib.staticfiles.finders import BaseFinder
from django.core.files.storage import FileSystemStorage

from poems.hosting import is_guest
from poems.rendering.fonts import FONTS, font_file
from poems.rendering.offline import STATIC
from poems.rendering.whole_files import write_whole

_HOSTED = "poems/hosted.css"
# `:where` adds no weight, so the rules rank among the other sheets' as they do in `site.css`.
_WITHIN = ":where(.remixcms)"
_WRAPPER = ".remixcms { display: flow-root; flex: none; min-height: 0; padding-bottom: 3rem; }\n"


class MadeFilesFinder(BaseFinder):
    """Lets Django serve files that do not exist until they are first asked for."""

    def find(self, path: str, find_all: bool = False, **kwargs: Any) -> Any:
        found = [str(_made(path))] if path in _names() else []
        return found[0] if found and not find_all else found

    def list(self, ignore_patterns: Any) -> Iterator[tuple[str, FileSystemStorage]]:
        for name in _names():
            _made(name)
            yield name, FileSystemStorage(settings.REMIXCMS_HOME / "static")


def _names() -> list[str]:
    return [*FONTS, _HOSTED] if is_guest() else [*FONTS]


def _made(name: str) -> Path:
    if name in FONTS:
        return font_file(name)
    path: Path = settings.REMIXCMS_HOME / "static" / name
    source = (STATIC / "site.css").read_text(encoding="utf-8")
    styles = ("".join(_confined(tinycss2.parse_stylesheet(source, True, True))) + _WRAPPER).encode()
    if not path.exists() or path.read_bytes() != styles:
        write_whole(path, styles)
    return path


def _confined(rules: Iterable[Any]) -> Iterator[str]:
    """The rules as they apply inside a poem's wrapper, and not to the host's header and footer."""
    for rule in rules:
        prelude, content = tinycss2.serialize(rule.prelude).strip(), rule.content
        if rule.type == "at-rule" and rule.at_keyword == "media":
            inner = _confined(tinycss2.parse_rule_list(content, True, True))
            yield f"@media {prelude} {{\n{''.join(inner)}}}\n"
        elif rule.type == "at-rule" or prelude == ":root":
            yield f"{rule.serialize()}\n"
        elif prelude in ("body", "main"):
            yield f"{_WITHIN} {{{tinycss2.serialize(content)}}}\n"
        else:
            yield f"{_WITHIN} {{ {rule.serialize()} }}\n"
