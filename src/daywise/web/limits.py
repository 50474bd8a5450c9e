"""How much one request, one attendee and one address may ask."""

import math
import threading
import time
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass

from fastapi import HTTPException

MOST_CALLERS = 100_000


@dataclass(frozen=True, slots=True)
class Rate:
    """`burst` requests at once, and `per_second` from then on."""

    burst: float
    per_second: float


@dataclass(frozen=True, slots=True)
class Limits:
    """Sizes are bytes, and rates hold for each worker. A whole venue may share one address, so its rates are wide."""

    body: int = 256 * 1024
    stars: int = 5 * 1024**2
    organiser: int = 64 * 1024**2
    attendee: Rate = Rate(200, 10)
    address: Rate = Rate(50_000, 2_000)
    sign_ups: Rate = Rate(10_000, 20)
    guesses: Rate = Rate(10, 0.1)

    def body_of(self, path: str) -> int:
        if path in ("/organiser/programme", "/organiser/rooms"):
            return self.organiser
        return self.stars if path == "/api/me/stars" else self.body


class Buckets:
    """A token bucket for each caller. The callers that have been quiet for longest are forgotten first."""

    def __init__(self, rate: Rate) -> None:
        self._rate, self._lock = rate, threading.Lock()
        self._levels: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()

    def take(self, caller: Hashable) -> None:
        """Raises 429 if the caller has had their share."""
        rate, now = self._rate, time.monotonic()
        with self._lock:
            level, then = self._levels.pop(caller, (rate.burst, now))
            level = min(rate.burst, level + (now - then) * rate.per_second)
            self._levels[caller] = (level - (level >= 1), now)
            if len(self._levels) > MOST_CALLERS:
                self._levels.popitem(last=False)
        if level < 1:
            wait = math.ceil((1 - level) / rate.per_second)
            raise HTTPException(429, f"Too many requests. Try again in {wait} s.", {"Retry-After": str(wait)})
