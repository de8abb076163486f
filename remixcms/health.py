from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from poems.models import Job, Worker


@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """Readers need only the database, so a missing worker is reported but is no failure."""
    try:
        workers = Worker.objects.running().count()
        waiting = Job.objects.active().count()
    except Error:
        return JsonResponse({"database": False}, status=503)
    return JsonResponse({"database": True, "workers": workers, "jobs": waiting})
