"""Where a Hugo site keeps its posts, and the addresses that it gave them."""

from pathlib import PurePosixPath

import regex

from poems.formats.front_matter import Fields
from poems.formats.imported import Post
from poems.formats.sites.posts import moment

CONFIGS = tuple(
    f"{folder}{name}.{ending}"
    for folder in ("", "config/_default/")
    for name in ("hugo", "config")
    for ending in ("toml", "yaml", "yml", "json")
)
CONTENT = "content/"

_LANGUAGE = regex.compile(r"(.+)\.([a-z]{2}(?:-[a-z]{2,4})?)")


def _in_address(text: str) -> str:
    return regex.sub(
        r"[^\p{L}\p{M}\p{N}/._~+#@-]", "", regex.sub(r"\s+", "-", text.strip().lower())
    )


class Hugo:
    def __init__(self, config: Fields) -> None:
        self._config = config
        self.address = config.first("baseurl")
        self.author = config.under("params").first("author") or config.first("author")
        self._home = regex.sub(r"^(?:https?:)?//[^/]*", "", self.address).rstrip("/")

    def may_hold_post(self, path: str) -> bool:
        return path.startswith(CONTENT)

    def defaults_for(self, path: str) -> dict[str, object]:
        return {}

    def describe(self, path: str, fields: Fields) -> Post:
        file = PurePosixPath(path.removeprefix(CONTENT))
        translated = _LANGUAGE.fullmatch(file.stem)
        name, language = translated.groups() if translated else (file.stem, "")
        folders = list(file.parts[:-1])
        is_list = name == "_index"
        if name in ("index", "_index"):
            name = folders.pop() if folders else ""
        section = folders[0] if folders else ""
        date = moment(fields.first("date")) or moment(fields.first("publishdate"))
        own_slug, title = fields.first("slug"), fields.first("title")
        values = {
            "section": section,
            "sections": "/".join(folders),
            "title": title,
            "slug": own_slug or title,
            **dict.fromkeys(("filename", "contentbasename"), name),
            **dict.fromkeys(("slugorfilename", "slugorcontentbasename"), own_slug or name),
        }
        if date:
            codes = {"year": "%Y", "month": "%m", "day": "%d", "monthname": "%B"}
            values |= {key: date.strftime(code) for key, code in codes.items()}
        patterns = self._config.under("permalinks")
        pattern = patterns.under("page").first(section) or patterns.first(section or "/")
        ending = ".html" if self._config.first("uglyurls").lower() == "true" else "/"
        address = regex.sub(
            r":([a-z]+)",
            lambda found: values.get(found[1], ""),
            pattern or f"/:sections/:slugorfilename{ending}",
        )
        if language and language != (self._config.first("defaultcontentlanguage") or "en"):
            address = f"/{language}{address}"
        aliases = [
            each if each.startswith("/") else f"/{values['sections']}/{each}"
            for each in fields.all("aliases")
        ]
        categories, tags = fields.all("categories", "category"), fields.all("tags")
        listings = {"/index.xml": ["feed"]} | ({f"/{section}/": ["index"]} if section else {})
        for folder, names in (("tags", tags), ("categories", categories)):
            listings |= {f"/{folder}/{_in_address(each)}/": ["tag", each] for each in names}
        return Post(
            is_draft=fields.first("draft").lower() == "true",
            published_at=date.isoformat() if date else "",
            slug=own_slug or name,
            categories=[*categories, section if section and not is_list else "Pages"],
            tags=tags,
            addresses=[*map(self._full, [fields.first("url") or _in_address(address), *aliases])],
            listings={self._full(address): listed for address, listed in listings.items()},
        )

    def _full(self, address: str) -> str:
        return regex.sub("/+", "/", f"/{self._home}/{address}")
