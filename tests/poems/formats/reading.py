import html
import zipfile
from collections import Counter
from io import BytesIO

import regex
from PIL import Image

from poems.formats.files import Intake


def intake_of(name, data, **options):
    intake = Intake(**options)
    intake.add(name, data.encode() if isinstance(data, str) else data)
    intake.finish()
    return intake


def poems_in(name, data, **options):
    intake = intake_of(name, data, **options)
    assert intake.problems == []
    return [poem for _, poem in intake.poems]


def outline(name, data, **options):
    return [(poem.title, poem.text) for poem in poems_in(name, data, **options)]


def left_out(intake):
    found = {}
    for each in intake.left_out:
        found.setdefault(each.kind, []).append(each.text)
    return found


def problem_with(name, data):
    intake = intake_of(name, data)
    (problem,) = intake.problems
    assert problem.startswith(name)
    assert intake.poems == []
    return problem


def zipped(files):
    with zipfile.ZipFile(data := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def png(colour="teal"):
    Image.new("RGB", (40, 30), colour).save(data := BytesIO(), "PNG")
    return data.getvalue()


def words(text):
    return Counter(regex.findall(r"[\p{L}\p{N}\p{M}]+", text.casefold()))


def words_accounted_for(intake):
    """The words that an editor finds in a poem, in a field, or in the list of what is left out."""
    texts = [each.text for each in intake.left_out]
    for _, poem in intake.pieces:
        about, post = poem.about, poem.post
        texts += [about.source, about.rights, *about.poets[1:]]
        if post:
            texts += [post.summary, *post.tags, *post.categories, *(e.text for e in post.left_out)]
        if not poem.is_essay:
            texts += [poem.whole_text, *(_shown(each) for each in (post.pictures if post else ()))]
        else:
            texts += [poem.title, poem.poet, *(_shown(each["value"]) for each in post.blocks)]
    return words("\n".join(texts))


def _shown(value):
    if isinstance(value, dict):
        return " ".join(text if name == "lines" else _shown(text) for name, text in value.items())
    return html.unescape(
        regex.sub(r"<[^>]*>", " ", regex.sub(r"</?[abi]\b[^>]*(?<!/)>", "", value))
    )
