"""Limits on what one client may do. No address is kept, only a keyed hash that soon expires."""

import ipaddress
import time
from datetime import UTC, datetime

from django.conf import settings
from django.core.cache import caches
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from poems.models import RateCount

# A whole class behind one school's address may save at the same moment.
SAVES_A_MINUTE = 120
EXPORTS_A_MINUTE = 120


def client_of(request: HttpRequest) -> str:
    """Each of our proxies adds the address that it saw; what comes before those may be made up."""
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    hops = [
        each.strip() for each in (*forwarded, request.META.get("REMOTE_ADDR", "")) if each.strip()
    ]
    named = hops[max(0, len(hops) - 1 - settings.REMIXCMS_PROXIES)] if hops else ""
    bare = named[1:].partition("]")[0] if named[:1] == "[" else named
    try:
        address = ipaddress.ip_address(bare.partition(":")[0] if bare.count(":") == 1 else bare)
    except ValueError:
        return named
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    # One household has a whole /64.
    return str(address.ipv4_mapped or int(address) >> 64)


def is_over_limit(request: HttpRequest, action: str, limit: int) -> bool:
    return count(action, client_of(request)) > limit


@transaction.atomic
def count(action: str, who: str, minutes: int = 1, step: int = 1) -> int:
    """Add `step` to what `who` has done in the present span of `minutes`, and return the sum."""
    span = _minute() // minutes
    key = _key(action, who, span)
    expiry = datetime.fromtimestamp(60 * minutes * (span + 1), UTC)
    RateCount.objects.bulk_create([RateCount(key, 0, expiry)], ignore_conflicts=True)
    RateCount.objects.filter(key=key).update(count=F("count") + step)
    return _stored(key)


def count_so_far(action: str, who: str) -> int:
    """What `who` has done in the present minute. Nothing is written."""
    return _stored(_key(action, who, _minute()))


def _stored(key: str) -> int:
    return RateCount.objects.filter(key=key).values_list("count", flat=True).first() or 0


def count_in_memory(action: str, who: str, step: int = 1) -> int:
    """As `count`, but in this process alone, for a request that must not wait for a writer."""
    key = _key(action, who, _minute())
    caches["rates"].add(key, 0, timeout=120)
    return caches["rates"].incr(key, step)


def _key(action: str, who: str, span: int) -> str:
    return salted_hmac(f"{action} {span}", who.encode(errors="replace")).hexdigest()


def forget_expired() -> None:
    RateCount.objects.filter(expires_at__lt=datetime.fromtimestamp(60 * _minute(), UTC)).delete()


def _minute() -> int:
    return int(time.time() // 60)
