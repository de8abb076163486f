"""The reply to a request that Django refuses before any view sees it."""

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.template.loader import render_to_string


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    causes: dict[type[Exception], str] = {
        TooManyFilesSent: f"More than {settings.DATA_UPLOAD_MAX_NUMBER_FILES} files were sent at "
        "once. Go back, and choose fewer or a zip of them.",
        RequestDataTooBig: f"The form held more than {settings.DATA_UPLOAD_MAX_MEMORY_SIZE >> 20} "
        "MB of text. Go back, and send less at a time.",
        TooManyFieldsSent: f"The form had more than {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} "
        "fields. Go back, and send less at a time.",
    }
    return HttpResponseBadRequest(
        render_to_string("400.html", {"cause": causes.get(type(exception))})
    )
