from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_POST

from poems.formats.html import read_paste
from poems.formats.imported import FormatError


@require_POST
def paste(request: HttpRequest) -> JsonResponse:
    """The clipboard's HTML as verse, by the reader that imports HTML files. Nothing is stored."""
    try:
        return JsonResponse({"text": read_paste(request.body.decode("utf-8", "replace"))})
    except FormatError as error:
        return JsonResponse({"error": str(error)}, status=400)
