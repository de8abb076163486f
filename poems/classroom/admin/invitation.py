"""How a class is told where to go."""

from functools import lru_cache

import segno
from django.http import HttpRequest

from poems.classroom.addresses import entrance
from poems.classroom.models import Exercise


def invitation(request: HttpRequest, exercise: Exercise) -> dict[str, str]:
    link = request.build_absolute_uri(f"{exercise.url}?key={exercise.key}")
    return {
        "link": link,
        "qr": _qr_code(link),
        "address": request.get_host() + entrance(request).rstrip("/"),
        "code": exercise.spaced_code,
    }


@lru_cache(maxsize=64)
def _qr_code(link: str) -> str:
    """Dark on white in either colour scheme, as scanners expect."""
    return str(segno.make_qr(link, error="m").svg_data_uri(light="white", omitsize=True))
