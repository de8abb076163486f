"""Pictures in the width that a screen asks for, and recordings that a player can seek in."""

from pathlib import Path

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.views.decorators.http import require_safe
from whitenoise.middleware import WhiteNoiseMiddleware
from whitenoise.responders import StaticFile

from poems.models.media import recording_type
from poems.rendering.pictures import copy_of
from poems.serving import content_policy
from poems.serving.access import open_picture, open_recording
from poems.serving.media import SITE, WIDTHS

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
    image = open_picture(request, holder, int(image_id))
    return picture_response(request, copy_of(image, f"max-{int(width)}x{_TALLEST}", "webp"), "webp")


@require_safe
def icon(request: HttpRequest, image_id: str, side: str) -> HttpResponseBase:
    image = open_picture(request, SITE, int(image_id))
    return picture_response(request, copy_of(image, f"fill-{side}x{side}", "png"), "png")


def picture_response(request: HttpRequest, copy: bytes | None, kind: str) -> HttpResponse:
    if copy is None:
        raise Http404("The image's file is missing or damaged.")
    leave_uncompressed(request)
    return HttpResponse(copy, f"image/{kind}", headers=_HEADERS)


@require_safe
def recording(request: HttpRequest, holder: str, document_id: str, ending: str) -> HttpResponseBase:
    document = open_recording(request, holder, int(document_id))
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
