"""Where a Jekyll site keeps its posts, and the addresses that it gave them."""

from fnmatch import fnmatchcase
from pathlib import PurePosixPath

import regex

from poems.formats.front_matter import Fields
from poems.formats.imported import Post
from poems.formats.sites.posts import moment

CONFIGS = ("_config.yml", "_config.yaml", "_config.toml")

_DATED = regex.compile(r"(\d{4}-\d\d?-\d\d?)-(.+)")
_MACHINERY = regex.compile(
    r"(?:^|/)(?:_(?:site|layouts|includes|sass|data|plugins)|vendor|node_modules)/"
)
_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}


def slugified(text: str) -> str:
    return regex.sub(r"[^\p{L}\p{M}\p{N}]+", "-", text.lower()).strip("-")


class Jekyll:
    def __init__(self, config: Fields) -> None:
        self._config = config
        self.address = config.first("url")
        self.author = config.first("author")
        self._home = config.first("baseurl").rstrip("/")

    def may_hold_post(self, path: str) -> bool:
        return not _MACHINERY.search(path)

    def defaults_for(self, path: str) -> dict[str, object]:
        found: dict[str, object] = {}
        rules = self._config.values.get("defaults")
        listed = map(Fields, rules if isinstance(rules, list) else [])
        for rule in sorted(listed, key=lambda each: len(each.under("scope").first("path"))):
            scope = rule.under("scope")
            if _is_under(path, scope.first("path")) and scope.first("type") in ("", _kind(path)):
                found |= rule.under("values").values
        return found

    def describe(self, path: str, fields: Fields) -> Post:
        file, kind = PurePosixPath(path), _kind(path)
        dated = _DATED.fullmatch(file.stem)
        date = moment(fields.first("date")) or moment(dated[1] if dated else "")
        name = fields.first("slug") or (dated[2] if dated and kind == "posts" else file.stem)
        above = [each for each in file.parts[:-1] if not each.startswith("_")]
        if f"_{kind}" in file.parts:
            above = list(file.parts[: file.parts.index(f"_{kind}")])
        is_post = kind in ("posts", "drafts")
        categories = above if is_post else []
        categories += fields.all("category") + _listed(fields, "categories")
        tags = fields.all("tag") + _listed(fields, "tags")

        style = self._config.first("permalink") or "date"
        pattern = _STYLES.get(style, style)
        if not is_post:
            ending = "/" if pattern.endswith("/") else ":output_ext"
            own = self._config.under("collections").under(kind).first("permalink")
            pattern = own or ("/:path" if kind == "pages" else "/:collection/:path") + ending
        inner = regex.sub(rf"^.*?_{regex.escape(kind)}/", "", str(file.with_suffix("")))
        values = {
            "categories": "/".join(dict.fromkeys(each.lower() for each in categories)),
            "collection": kind,
            "path": regex.sub(r"(?:^|/)index$", "/", inner),
            "name": slugified(file.stem),
            "title": name.replace(" ", "-"),
            "slug": slugified(name),
            "output_ext": "" if file.stem == "index" else ".html",
        }
        if date:
            codes = {"year": "%Y", "short_year": "%y", "month": "%m", "day": "%d", "y_day": "%j"}
            values |= {key: date.strftime(code) for key, code in codes.items()}
            values |= {"i_month": str(date.month), "i_day": str(date.day)}
        address = regex.sub(
            ":(" + "|".join(sorted(values, key=len, reverse=True)) + ")",
            lambda found: values[found[1]],
            fields.first("permalink") or pattern,
        )
        addresses = [address, address.removesuffix(".html"), *fields.all("redirect_from")]
        listings = {"/feed.xml": ["feed"], "/atom.xml": ["feed"]}
        for folder, names in (("tag", tags), ("tags", tags), ("category", categories)):
            listings |= {f"/{folder}/{slugified(each)}/": ["tag", each] for each in names}
        return Post(
            is_draft=self._was_hidden(path, fields),
            published_at=date.isoformat() if date else "",
            slug=file.parent.name if name == "index" else name,
            categories=categories + ([] if is_post else ["Pages" if kind == "pages" else kind]),
            tags=tags,
            addresses=[] if kind == "drafts" else [self._full(each) for each in addresses],
            listings={self._full(address): listed for address, listed in listings.items()},
        )

    def _was_hidden(self, path: str, fields: Fields) -> bool:
        return (
            "_drafts" in PurePosixPath(path).parts
            or fields.says("published") is False
            or bool(fields.says("draft"))
            or any(_is_under(path, each) for each in self._config.all("exclude"))
        )

    def _full(self, address: str) -> str:
        return regex.sub("/+", "/", f"/{self._home}/{address}")


def _is_under(path: str, glob: str) -> bool:
    glob = glob.removeprefix("./").strip("/")
    return glob in ("", ".") or fnmatchcase(path, glob) or fnmatchcase(path, f"{glob}/*")


def _kind(path: str) -> str:
    """The collection that a file is in."""
    folders = PurePosixPath(path).parts[:-1]
    return next((each[1:] for each in folders if each.startswith("_")), "pages")


def _listed(fields: Fields, name: str) -> list[str]:
    """Jekyll divides a plain value at its spaces."""
    found = fields.all(name)
    if found and isinstance(fields.values[name], str):
        return [each.strip(",") for each in found[0].split()]
    return found
