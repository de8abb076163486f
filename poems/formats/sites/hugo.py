"""Where a Hugo site keeps its posts, and the addresses that it gave them."""

from datetime import UTC, datetime
from fnmatch import fnmatchcase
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

_STARTS, _ENDS = ("publishdate", "pubdate", "published"), ("expirydate", "unpublishdate")
_WHETHER_PUBLIC = ("draft", "date", "headless", "build", "_build", *_STARTS, *_ENDS)
_LANGUAGE = regex.compile(r"(.+)\.([a-z]{2}(?:-[a-z]{2,4})?)")


def _in_address(text: str) -> str:
    return regex.sub(
        r"[^\p{L}\p{M}\p{N}/._~+#@-]", "", regex.sub(r"\s+", "-", text.strip().lower())
    )


def _was_hidden(fields: Fields) -> bool:
    now = datetime.now(UTC)
    start, end = moment(fields.first(*_STARTS)), moment(fields.first(*_ENDS))
    rendered = {fields.under(name).first("render").lower() for name in ("build", "_build")}
    return bool(
        fields.says("draft")
        or fields.says("headless")
        or fields.says("published") is False
        or (start and start > now)
        or (end and end < now)
        or rendered & {"never", "link", "false"}
    )


def _cascaded(holder: Fields, path: str) -> dict[str, object]:
    """What a section or the site hands down to a page about being public. Its first rule wins."""
    file = PurePosixPath("/", path.removeprefix(CONTENT).lower())
    name = file.name.partition(".")[0]
    page = str(file.parent if name in ("index", "_index") else file.with_name(name or file.name))
    kind = "section" if name == "_index" else "page"
    rules = holder.values.get("cascade")
    found: dict[str, object] = {}
    for rule in map(Fields, rules if isinstance(rules, list) else [rules]):
        target = rule.under("target" if "target" in rule.values else "_target")
        if _matches(target.first("path"), page, str(file)) and _matches(target.first("kind"), kind):
            found = {key: rule.values[key] for key in _WHETHER_PUBLIC if key in rule.values} | found
    return found


def _matches(glob: str, *names: str) -> bool:
    """A glob may have a choice in braces, as `{/a,/b}/**` has."""
    before, _, rest = (glob.lower() or "*").partition("{")
    choices, _, after = rest.partition("}")
    globs = [before + each.strip() + after for each in choices.split(",")]
    return any(fnmatchcase(name, each) for name in names for each in globs)


class Hugo:
    def __init__(self, config: Fields) -> None:
        self._config = config
        self._sections: dict[PurePosixPath, list[Fields]] = {}
        self.address = config.first("baseurl")
        self.author = config.under("params").first("author") or config.first("author")
        self._home = regex.sub(r"^(?:https?:)?//[^/]*", "", self.address).rstrip("/")

    def may_hold_post(self, path: str) -> bool:
        return path.startswith(CONTENT)

    def add_section(self, path: str, fields: Fields) -> None:
        """Take note of an `_index` file, before the pages under it are read."""
        self._sections.setdefault(PurePosixPath(path).parent, []).append(fields)

    def defaults_for(self, path: str) -> dict[str, object]:
        found = _cascaded(self._config, path)
        for folder in reversed(PurePosixPath(path).parents):
            for section in self._sections.get(folder, []):
                found |= _cascaded(section, path)
        return found

    def describe(self, path: str, fields: Fields) -> Post:
        file = PurePosixPath(path.removeprefix(CONTENT))
        translated = _LANGUAGE.fullmatch(file.stem)
        name, language = translated.groups() if translated else (file.stem, "")
        folders = list(file.parts[:-1])
        is_list = name == "_index"
        if name in ("index", "_index"):
            name = folders.pop() if folders else ""
        section = folders[0] if folders else ""
        date = moment(fields.first("date")) or moment(fields.first(*_STARTS))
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
            is_draft=_was_hidden(fields),
            published_at=date.isoformat() if date else "",
            slug=own_slug or name,
            categories=[*categories, section if section and not is_list else "Pages"],
            tags=tags,
            addresses=[*map(self._full, [fields.first("url") or _in_address(address), *aliases])],
            listings={self._full(address): listed for address, listed in listings.items()},
        )

    def _full(self, address: str) -> str:
        return regex.sub("/+", "/", f"/{self._home}/{address}")
