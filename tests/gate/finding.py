"""Every address that Django's resolver and the pages' routes know, and the words in a reply."""

import base64
import io
import re
import zipfile
from dataclasses import dataclass
from itertools import product

import filetype
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize
from PIL import Image

WORD = re.compile(rb"zq\d+xqzx")
_EMBEDDED = re.compile(rb"data:image/\w+;base64,([A-Za-z0-9+/=]+)")
_EITHER = re.compile(r"\(\?:([\w|]+)\)")


@dataclass(frozen=True)
class Pattern:
    name: str
    regex: str
    route: object
    """Its declaration, if it has one."""

    def addresses(self, values):
        """With every combination of `values(parameter)`."""
        either = _EITHER.search(self.regex)
        for choice in either[1].split("|") if either else [""]:
            (form, names), *_ = normalize(_EITHER.sub(choice, self.regex))
            for chosen in product(*map(values, names)):
                yield "/" + form % dict(zip(names, chosen, strict=True))


def patterns(resolver=None, regex="", space=""):
    for each in (resolver or get_resolver()).url_patterns:
        whole = regex + each.pattern.regex.pattern.removeprefix("^")
        if isinstance(each, URLResolver):
            yield from patterns(
                each, whole, f"{space}{each.namespace}:" if each.namespace else space
            )
        else:
            yield Pattern(
                space + (each.name or whole), whole, getattr(each.callback, "route", None)
            )


def words_in(content, colours):
    """Those in its text, in its pictures' colours and metadata, and in the files that it holds."""
    found = {word.decode() for word in WORD.findall(content.lower())}
    inner = list(map(base64.b64decode, _EMBEDDED.findall(content)))
    if content[:2] == b"PK":
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            inner += map(archive.read, archive.namelist())
    if filetype.is_image(content):
        picture = Image.open(io.BytesIO(content)).convert("RGB")
        seen = picture.resize((16, 16), Image.NEAREST).getcolors()
        found |= {
            word
            for colour, word in colours.items()
            if any(max(abs(a - b) for a, b in zip(colour, c, strict=True)) < 12 for _, c in seen)
        }
    return found.union(*(words_in(each, colours) for each in inner))
