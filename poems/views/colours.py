from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from poems.rendering.stylesheet import stylesheet


@require_safe
@cache_control(public=True, max_age=24 * 3600)
def colours(request: HttpRequest, key: str) -> HttpResponse:
    return HttpResponse(stylesheet(key), content_type="text/css")
