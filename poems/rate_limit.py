"""Limits on what one client may do in a minute. No address is kept, only a keyed hash of it."""

import time

from django.core.cache import cache
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

# A whole class behind one school's address may save at the same moment.
SAVES_A_MINUTE = 120


def is_over_limit(request: HttpRequest, action: str, limit: int) -> bool:
    key = salted_hmac(f"{action} {_minute()}", request.META.get("REMOTE_ADDR", "")).hexdigest()
    cache.add(key, 0, timeout=120)
    return cache.incr(key) > limit


def _minute() -> int:
    return int(time.time() // 60)
