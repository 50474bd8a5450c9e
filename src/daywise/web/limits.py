"""How much one request, one attendee and one address may ask."""

import math
import threading
import time
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from fastapi import HTTPException

from daywise.web.messages import RateLimited

MAX_CLIENTS = 100_000
"""How many a rate limiter remembers, which bounds its memory."""
UPLOADS = (
    "/organiser/programme",
    "/organiser/rooms",
    "/organiser/setup",
    "/organiser/look",
    "/organiser/floor-plan",
    "/host/restore",
)
"""How the paths start that take an organiser's files. Their routes read no body before they know who sends it."""


@dataclass(frozen=True, slots=True)
class Rate:
    """`burst` requests at once, and `per_second` from then on."""

    burst: float
    per_second: float


@dataclass(frozen=True, slots=True)
class Limits:
    """Sizes are bytes, and rates hold for each worker. A whole venue may share one address, so its rates are wide.

    Attributes:
        stars, organiser: The size of an attendee's and of an organiser's upload. `body` holds for all else.
        attendee: Requests with one token.
        address, sign_ups, guesses: Requests, new attendees and tries of the organiser's secret from one address.
    """

    body: int = 256 * 1024
    stars: int = 5 * 1024**2
    organiser: int = 64 * 1024**2
    attendee: Rate = Rate(200, 10)
    address: Rate = Rate(50_000, 2_000)
    sign_ups: Rate = Rate(10_000, 20)
    guesses: Rate = Rate(10, 0.1)

    def max_body(self, path: str) -> int:
        """For a path below the app's root."""
        if path.startswith(UPLOADS):
            return self.organiser
        return self.stars if path == "/api/me/stars" else self.body


class _Bucket(NamedTuple):
    level: float
    updated: float


class RateLimiter:
    """A token bucket for each client. The clients that have been quiet for longest are forgotten first."""

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._lock = threading.Lock()
        self._buckets: OrderedDict[Hashable, _Bucket] = OrderedDict()

    def take(self, client: Hashable) -> None:
        """Counts one request, or raises 429 if the client has had their share."""
        rate = self._rate
        now = time.monotonic()
        with self._lock:
            bucket = self._buckets.pop(client, _Bucket(rate.burst, now))
            level = min(rate.burst, bucket.level + (now - bucket.updated) * rate.per_second)
            allowed = level >= 1
            self._buckets[client] = _Bucket(level - 1 if allowed else level, now)
            if len(self._buckets) > MAX_CLIENTS:
                self._buckets.popitem(last=False)
        if not allowed:
            seconds = math.ceil((1 - level) / rate.per_second)
            raise HTTPException(429, RateLimited(seconds), {"Retry-After": str(seconds)})
