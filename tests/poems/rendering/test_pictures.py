"""Every copy of a picture is upright, in its true colours, made once, and tells nothing else."""

import base64
import io
import re
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.db import connection
from django.urls import reverse
from PIL import Image as Pillow
from PIL import ImageCms
from wagtail.images.models import Filter, Image, Rendition

from poems.actions.set_up_site import set_up_site
from poems.models import Witness
from poems.rendering.pictures import new_jpeg, opened
from tests.corpus import ROOT
from tests.magazine import SECRET, make_issue, photograph, pixels_of, publish, saved
from tests.pages import cite, make_poem, set_site


def stored(content, ending="jpg"):
    return Image.objects.create(title="View", file=ContentFile(content, f"view.{ending}"))


def poem_with(image):
    witness = Witness(siglum="A", transcription="A draft", image=image)
    fields = {"picture": image, "picture_description": "A view", "witnesses": [witness]}
    return make_poem(remix_enabled=False, **fields)


def shown(client, image, width=80):
    return client.get(f"/pictures/{poem_with(image).pk}/{image.pk}-{width}.webp")


def assert_is_clean_and_upright(content):
    picture = Pillow.open(io.BytesIO(content))
    assert SECRET.encode() not in content
    assert not picture.getexif()
    colours = picture.convert("RGB")
    assert colours.getpixel((picture.width - 2, 2)) == pytest.approx((255, 0, 0), abs=12)
    assert colours.getpixel((2, picture.height - 2)) == pytest.approx((0, 0, 255), abs=12)


@pytest.mark.parametrize("ending", ["jpg", "png", "webp", "heic", "avif"])
def test_no_copy_tells_where_a_photograph_was_taken(site, client, admin_client, ending):
    image = stored(photograph(ending), ending)
    assert SECRET.encode() in image.file.read()
    poem = poem_with(image)
    issue, cited = publish(make_issue([poem], cover=image)), cite(client, poem)
    set_site(favicon=image)
    leaf = f"{cited}image/{image.pk}/large/"
    addresses = [f"/pictures/{poem.pk}/{image.pk}-80.webp", f"/icons/{image.pk}-64.png", leaf]
    copies = [client.get(each).getvalue() for each in addresses]
    book = reverse("poems_admin:book", args=[issue.pk])
    with zipfile.ZipFile(io.BytesIO(admin_client.get(f"{book}?format=epub").content)) as epub:
        copies += [epub.read(each) for each in epub.namelist() if each.endswith(".jpg")]
    chapbook = admin_client.get(f"{book}?format=html").text
    copies += map(base64.b64decode, re.findall(r'image/jpeg;base64,([^"]+)', chapbook))
    listing = admin_client.get(reverse("wagtailimages:index")).text
    copies.append(admin_client.get(re.search(r'/media/images/[^"]+', listing)[0]).getvalue())
    assert SECRET.encode() not in client.get(f"{poem.url}card/").content
    image.delete()
    copies.append(client.get(leaf).getvalue())
    assert len(copies) == 9
    for copy in copies:
        assert_is_clean_and_upright(copy)


def test_a_large_photograph_is_cut_around_its_focal_point(site, client):
    image = stored(photograph(size=(3001, 1001)))
    point = {"x": 500, "y": 2700, "width": 100, "height": 100}
    Image.objects.update(**{f"focal_point_{name}": value for name, value in point.items()})
    set_site(favicon=image)
    icon = pixels_of(client.get(f"/icons/{image.pk}-64.png"))
    assert (icon.size, icon.getpixel((32, 2))) == ((64, 64), pytest.approx((0, 0, 255), abs=4))
    assert pixels_of(shown(client, image)).size == (80, 239)


@pytest.mark.parametrize("size", [(900, 600), (997, 613), (2000, 1), (1, 2000), (1, 1)])
def test_a_picture_of_any_shape_has_a_copy_of_any_size(site, size):
    image = stored(saved(Pillow.new("RGB", size), "jpg"))
    for side in range(5, 900, 80):
        for spec in (f"max-{side}x{side}", f"fill-{side}x{side}"):
            assert opened(new_jpeg(image, spec)).size == Filter(spec).get_transform(image).size


def with_red_and_blue_exchanged():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return re.sub(rb"[rb]XYZ", lambda tag: b"bXYZ" if tag[0] == b"rXYZ" else b"rXYZ", profile)


@pytest.mark.parametrize(
    ("mode", "colour", "ending", "options", "expected"),
    [
        ("I;16", 0x8080, "png", {}, (128, 128, 128, 255)),
        ("1", 1, "png", {}, (255, 255, 255, 255)),
        ("LA", (90, 128), "png", {}, (90, 90, 90, 128)),
        ("P", (0, 128, 128), "gif", {}, (0, 128, 128, 255)),
        ("RGB", "black", "png", {"transparency": (0, 0, 0)}, (0, 0, 0, 0)),
        ("CMYK", (255, 0, 0, 0), "jpg", {}, (0, 255, 255, 255)),
        ("RGB", "red", "jpg", {"icc_profile": with_red_and_blue_exchanged()}, (0, 0, 255, 255)),
        ("RGB", "red", "jpg", {"icc_profile": b"damaged"}, (255, 0, 0, 255)),
        ("RGB", "red", "png", {"exif": b"damaged!"}, (255, 0, 0, 255)),
    ],
)
def test_a_copy_has_the_colours_that_were_meant(
    site, client, mode, colour, ending, options, expected
):
    image = stored(saved(Pillow.new(mode, (200, 200), colour), ending, **options), ending)
    copy = pixels_of(shown(client, image))
    assert copy.convert("RGBA").getpixel((9, 9)) == pytest.approx(expected, abs=4)
    assert "icc_profile" not in copy.info


def test_what_is_transparent_is_white_in_a_jpeg(site, client):
    image = stored(saved(Pillow.new("RGBA", (40, 40)), "png"), "png")
    leaf = client.get(f"{cite(client, poem_with(image))}image/{image.pk}/small/")
    assert pixels_of(leaf).getpixel((9, 9)) == (255, 255, 255)


def test_an_original_that_is_damaged_is_not_found(site, client):
    image = stored(content := photograph())
    Path(image.file.path).write_bytes(content[:-60])
    assert shown(client, image).status_code == 404


def test_copies_that_an_earlier_release_stored_are_not_served(site, client):
    image = stored(photograph())
    old = ContentFile(photograph(), "old.jpg")
    old = image.renditions.create(filter_spec="max-360x480|format-jpeg", file=old)
    poem = poem_with(image)
    leaf, version = f"{cite(client, poem)}image/{image.pk}/", poem.cited_versions.get()
    version.images.create(image_id=image.pk, size="large", jpeg=photograph())
    assert_is_clean_and_upright(client.get(f"{leaf}small/").getvalue())
    import_module("poems.migrations.0016_one_gate").strip_kept_images(apps, None)
    kept = opened(client.get(f"{leaf}large/").getvalue())
    assert (kept.size, [name for name, _ in kept.applist]) == (opened(photograph()).size, ["APP0"])
    set_up_site(print)
    assert Rendition.objects.get() != old


@pytest.mark.django_db(transaction=True)
def test_requests_that_come_together_make_one_copy(site, client, monkeypatch):
    image = stored(photograph(size=(1500, 1000)))
    address, together = f"/pictures/{poem_with(image).pk}/{image.pk}-800.webp", threading.Barrier(6)
    made, save = [], Pillow.Image.save
    monkeypatch.setattr(Pillow.Image, "save", lambda *a, **k: made.append(save(*a, **k)))

    def fetch(_):
        together.wait()
        try:
            return pixels_of(type(client)().get(address)).size
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(fetch, range(6))) == {(800, 1200)}
    assert len(made) == 1


def test_no_other_source_makes_a_copy_or_reads_an_original():
    copying = re.compile(
        r"(get|create|generate)_rendition|\.renditions\.(all|filter|first)|\bFilter\(|wagtailimages_tags"
        r"|\{%\s*(srcset_)?image\b|(?i:willow)|open_file\(|(Image|Pillow)\.open\("
        r"|(image|\.picture|cover|portrait|logo|favicon)\.file\.(open|read|path|url)"
        r"|images\.(shortcuts|formats|views\.serve)"
    )
    sources = [
        file
        for folder in ("poems", "remixcms", "templates")
        for file in (ROOT / folder).rglob("*")
        if file.suffix in (".py", ".html", ".xhtml", ".xml", ".opf") and file.is_file()
    ]
    found = [str(each.relative_to(ROOT)) for each in sources if copying.search(each.read_text())]
    assert [each for each in found if "migrations" not in each] == ["poems/rendering/pictures.py"]
