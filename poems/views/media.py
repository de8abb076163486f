"""Pictures in the width that a screen asks for, and recordings that a player can seek in."""

from pathlib import Path

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe
from wagtail.documents.models import Document
from wagtail.images.models import Image
from whitenoise.middleware import WhiteNoiseMiddleware
from whitenoise.responders import StaticFile

from poems.models.media import recording_type
from poems.rendering.pictures import copy_of
from poems.serving import content_policy
from poems.serving.media import SITE, WIDTHS, require_picture, require_recording

_HEADERS = {
    "Cache-Control": "private, max-age=3600",
    # Whatever a file really holds, a browser that opens it runs nothing.
    content_policy.HEADER: "default-src 'none'; media-src 'self'; img-src 'self'",
}
_TALLEST = 16_000  # WebP holds no more.


@require_safe
def picture(request: HttpRequest, holder: str, image_id: str, width: str) -> HttpResponseBase:
    if int(width) not in WIDTHS:
        raise Http404("There is no picture of that width.")
    require_picture(request, holder, int(image_id))
    copy = copy_of(get_object_or_404(Image, pk=image_id), f"max-{int(width)}x{_TALLEST}", "webp")
    return picture_response(request, copy, "webp")


@require_safe
def icon(request: HttpRequest, image_id: str, side: str) -> HttpResponseBase:
    require_picture(request, SITE, int(image_id))
    image = get_object_or_404(Image, pk=image_id)
    return picture_response(request, copy_of(image, f"fill-{side}x{side}", "png"), "png")


def picture_response(request: HttpRequest, copy: bytes | None, kind: str) -> HttpResponse:
    if copy is None:
        raise Http404("The image's file is missing or damaged.")
    leave_uncompressed(request)
    return HttpResponse(copy, f"image/{kind}", headers=_HEADERS)


@require_safe
def recording(request: HttpRequest, holder: str, document_id: str, ending: str) -> HttpResponseBase:
    require_recording(request, holder, int(document_id))
    document = get_object_or_404(Document, pk=document_id)
    media_type, path = recording_type(document.filename), document.file.path
    if not (media_type and Path(path).is_file()):
        raise Http404("The recording's file is missing.")
    leave_uncompressed(request)
    file = StaticFile(path, [("Content-Type", media_type), *_HEADERS.items()])
    response: HttpResponseBase = WhiteNoiseMiddleware.serve(file, request)  # It answers ranges.
    return response


def leave_uncompressed(request: HttpRequest) -> None:
    """These files are compressed already, and gzip would put a range of bytes out of step."""
    request.META.pop("HTTP_ACCEPT_ENCODING", None)
