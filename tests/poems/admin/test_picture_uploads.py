"""A picture is shown as it was saved, or is refused with the reason."""

import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image as Pillow
from wagtail.images.models import Image


def saved(picture, name):
    file = io.BytesIO()
    picture.save(file, Pillow.registered_extensions()[name[name.index(".") :]])
    return file.getvalue()


def upload(client, name, content):
    data = {"title": "Scan", "file": SimpleUploadedFile(name, content)}
    return client.post(reverse("wagtailimages:add"), data)


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.gif", "a.heic", "a.avif"])
def test_a_whole_picture_is_taken_and_one_cut_short_is_refused(site, log_in, name):
    client, content = log_in("Editors"), saved(Pillow.radial_gradient("L").convert("RGB"), name)
    refusal = upload(client, name, content[: len(content) * 3 // 4]).text
    assert "is damaged or cut short" in refusal or "Upload a valid image" in refusal
    assert not Image.objects.exists()
    upload(client, name, content)
    assert Image.objects.get().file.read() == content


def test_a_scan_in_sixteen_bits_keeps_its_greys(site, log_in):
    upload(log_in("Editors"), "a.png", saved(Pillow.new("I;16", (40, 40), 0x8080), "a.png"))
    shown = Pillow.open(Image.objects.get().get_rendition("max-20x20|format-webp").file)
    assert shown.convert("L").getpixel((5, 5)) == pytest.approx(128, abs=2)
