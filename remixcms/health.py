from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from poems.models import Job, Worker


@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """Fail only if the database is down. Readers can use the site without a worker."""
    try:
        workers = Worker.objects.running().count()
        waiting = Job.objects.active().count()
    except Error:
        return JsonResponse({"database": False}, status=503)
    return JsonResponse({"database": True, "workers": workers, "jobs": waiting})
