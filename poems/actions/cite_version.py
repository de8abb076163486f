"""Keep a variorum as it now stands, under a lasting address."""

from contextlib import suppress
from io import BytesIO

from wagtail.images.models import Filter, Image, SourceImageIOError

from poems.models import CitedImage, CitedVersion, ModelProposal, PoemPage
from poems.models.citations import IMAGE_SIZES
from poems.serving.editions import content_of, version_key


def cite_version(page: PoemPage, proposal: ModelProposal | None) -> CitedVersion:
    """One version makes one row, ever."""
    content = content_of(page)
    key = version_key(page, content, proposal)
    fields = {"token": key, "proposal": proposal, "content": content}
    return CitedVersion.objects.get_or_create(page=page, key=key, defaults=fields)[0]


def keep_cited_image(image: Image) -> None:
    """Give each version that shows this image its own copy, before the image is lost."""
    listed = CitedVersion.objects.values_list("token", "content__about__witnesses")
    tokens = [
        token
        for token, witnesses in listed.iterator(20)
        if any(each["image_id"] == image.pk for each in witnesses)
    ]
    for size, spec in IMAGE_SIZES.items() if tokens else ():
        with suppress(SourceImageIOError, FileNotFoundError):
            # A stored rendition would refer to the row that is being deleted.
            Filter(f"{spec}|format-jpeg").run(image, output := BytesIO())
            jpeg = output.getvalue()
            copies = [
                CitedImage(version_id=token, image_id=image.pk, size=size, jpeg=jpeg)
                for token in tokens
            ]
            CitedImage.objects.bulk_create(copies, batch_size=10, ignore_conflicts=True)
