"""How often each caller may ask."""

import time

CALLERS_KEPT = 10_000


class Rates:
    """A bucket for each caller, which holds one second's requests."""

    def __init__(self) -> None:
        self._buckets: dict[str, tuple[float, float]] = {}

    def admits(self, caller: str, a_second: int) -> bool:
        now = time.monotonic()
        left, then = self._buckets.pop(caller, (a_second, now))
        left = min(a_second, left + (now - then) * a_second)
        self._buckets[caller] = (left - 1 if left >= 1 else left, now)
        if len(self._buckets) > CALLERS_KEPT:
            del self._buckets[next(iter(self._buckets))]
        return left >= 1
