from io import BytesIO

from django.core.files.base import ContentFile
from PIL import Image as Pixels
from wagtail.images.models import Image


def make_picture(size=(300, 200), colour="#0000ff"):
    file = BytesIO()
    Pixels.new("RGB", size, colour).save(file, "png")
    return Image.objects.create(title="A picture", file=ContentFile(file.getvalue(), "plain.png"))


def pixels_of(response):
    assert response.status_code == 200
    return Pixels.open(BytesIO(response.getvalue()))
