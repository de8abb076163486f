"""Pictures and recordings are public only by way of a public page."""

import io

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from lxml import html
from PIL import Image as Pillow
from wagtail.documents.models import Document
from wagtail.images.models import Image
from wagtail.models import PageViewRestriction

from tests.magazine import make_picture, make_recording, png, wav
from tests.pages import edit, make_poem


@pytest.fixture
def page(site):
    return make_poem(
        picture=make_picture(),
        picture_description="A teal field",
        recording=make_recording(),
        recording_reader="The poet",
    )


def addresses(client, page):
    return html.fromstring(client.get(page.url).text).xpath("//main//img/@src | //audio/@src")


def statuses(client, listed):
    return [client.get(each).status_code for each in listed]


def test_a_picture_comes_in_the_widths_that_it_has(page, client):
    (image,) = html.fromstring(client.get(page.url).text).xpath("//main//img")
    sources = dict(each.split() for each in image.get("srcset").split(", "))
    assert (image.get("alt"), [*sources.values()][-3:]) == (
        "A teal field",
        ["400w", "800w", "900w"],
    )
    for address, width in [*sources.items()][-2:]:
        assert f"{Pillow.open(io.BytesIO(client.get(address).getvalue())).width}w" == width


def test_a_player_can_seek(page, client):
    headers = {"Range": "bytes=100-199", "Accept-Encoding": "gzip"}
    part = client.get(addresses(client, page)[0], headers=headers)
    assert (part.status_code, part["Content-Type"]) == (206, "audio/wav")
    assert part.getvalue() == wav()[100:200]


@pytest.mark.parametrize("change", ["unpublish", "password", "remove"])
def test_media_go_with_the_page(page, client, change):
    listed = addresses(client, page)
    assert statuses(client, listed) == [200, 200]
    if change == "unpublish":
        page.unpublish()
    elif change == "password":
        PageViewRestriction.objects.create(page=page, restriction_type="password", password="x")
    else:
        edit(page, picture=None, recording=None)
    assert statuses(client, listed) == [404, 404]


def test_what_only_a_draft_uses_has_no_public_address(page, client):
    picture, sound = make_picture(), make_recording()
    edit(page, publish=False, picture=picture, recording=sound)
    listed = [picture.file.url, sound.file.url, sound.url]
    for holder in (page.pk, 0, "site"):
        listed += [
            f"/pictures/{holder}/{picture.pk}-400.webp",
            f"/recordings/{holder}/{sound.pk}.wav",
        ]
    assert {client.get(each, follow=True).status_code for each in listed} == {404}


def test_a_visual_poem_needs_a_text_alternative_and_opens_on_every_route(site, client):
    with pytest.raises(ValidationError, match="Describe the picture"):
        make_poem("", picture=make_picture())
    page = make_poem("", "Seen", picture=make_picture(), picture_description="RAIN, falling")
    assert page.scoring_request is None
    routes = ["", "embed/", "variorum/", "tei/", "status/", "remix/", "stalls/", "download/"]
    assert statuses(client, [page.url + each for each in routes]) == [200] * 5 + [404] * 3
    assert "A visual poem: RAIN, falling" in client.get("/feed/").text


@pytest.mark.parametrize(
    ("kind", "name", "content", "is_taken"),
    [
        ("documents", "hum.wav", wav(), True),
        ("documents", "hum.mp3", b"<script>alert(1)</script>", False),
        ("documents", "page.html", b"<script>alert(1)</script>", False),
        ("images", "teal.png", png(), True),
        ("images", "teal.png", b"<script>alert(1)</script>", False),
        ("images", "drawn.svg", b"<svg xmlns='http://www.w3.org/2000/svg'/>", False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_upload_is_checked_for_its_kind(log_in, kind, name, content, is_taken):
    data = {"title": "Upload", "file": SimpleUploadedFile(name, content)}
    log_in("Editors").post(f"/admin/{kind}/add/", data)
    assert (Image if kind == "images" else Document).objects.exists() == is_taken


def test_a_picture_can_be_uploaded_from_a_pages_form(log_in):
    data = {"image-chooser-upload-title": "Teal"}
    data["image-chooser-upload-file"] = SimpleUploadedFile("teal.png", png())
    reply = log_in("Editors").post("/admin/images/chooser/create/", data).json()
    assert (reply["step"], reply["result"]["title"]) == ("chosen", "Teal")


def test_an_upload_is_checked_for_its_size(log_in, settings):
    settings.WAGTAILDOCS_MAX_UPLOAD_SIZE = 1000
    data = {"title": "Upload", "file": SimpleUploadedFile("hum.wav", wav())}
    assert "too big" in log_in("Editors").post("/admin/documents/add/", data).text
