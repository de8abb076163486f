"""Pictures, recordings, essays and issues for tests."""

import io
import wave
from datetime import date

from django.core.files.base import ContentFile
from PIL import ExifTags, PngImagePlugin
from PIL import Image as Pillow
from wagtail.documents.models import Document
from wagtail.images.models import Image

from poems.actions.import_poem import add_draft
from poems.actions.set_up_site import section
from poems.models import (
    CollectionEntry,
    CollectionIndexPage,
    CollectionPage,
    EssayIndexPage,
    EssayPage,
)

SECRET = "Quince Cottage"


def saved(picture, ending, **options):
    picture.save(file := io.BytesIO(), Pillow.registered_extensions()[f".{ending}"], **options)
    return file.getvalue()


def photograph(ending="jpg", size=(120, 80)):
    """Taken sideways: upright, it is red above and blue below."""
    picture = Pillow.new("RGB", size, "blue")
    picture.paste("red", (0, 0, size[0] // 2, size[1]))
    exif, text = Pillow.Exif(), PngImagePlugin.PngInfo()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.Artist] = SECRET
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = SECRET
    text.add_text("Location", SECRET)
    notes = {"exif": exif.tobytes(), "xmp": f"<x>{SECRET}</x>".encode(), "comment": SECRET}
    return saved(picture, ending, pnginfo=text, **notes)


def png(width=900, height=600):
    file = io.BytesIO()
    Pillow.new("RGB", (width, height), "teal").save(file, "PNG")
    return file.getvalue()


def wav(seconds=3):
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(range(250)) * 32 * seconds)
    return file.getvalue()


def make_picture(width=900, height=600):
    return Image.objects.create(title="Teal", file=ContentFile(png(width, height), "teal.png"))


def pixels_of(response):
    assert response.status_code == 200
    return Pillow.open(io.BytesIO(response.getvalue()))


def make_recording():
    return Document.objects.create(title="A hum", file=ContentFile(wav(), "hum.wav"))


def block(kind, value):
    return {"type": kind, "value": value}


def make_essay(*content, title="On Rain", live=True, **fields):
    page = EssayPage(title=title, content=list(content), **fields)
    add_draft(section(EssayIndexPage), page, "essay")
    return publish(page) if live else page


def make_issue(pieces, title="Thaw", month=3, **fields):
    """A draft. A string among `pieces` starts a section."""
    entries, name = [], ""
    for each in pieces:
        if not isinstance(each, str):
            entries.append(CollectionEntry(piece=each, section=name, sort_order=len(entries)))
        name = each if isinstance(each, str) else ""
    issue = CollectionPage(
        title=title, is_issue=True, date=date(2027, month, 1), entries=entries, **fields
    )
    add_draft(section(CollectionIndexPage), issue, "issue")
    return issue


def publish(page):
    page.refresh_from_db()
    page.latest_revision.publish()
    return type(page).objects.get(pk=page.pk)
