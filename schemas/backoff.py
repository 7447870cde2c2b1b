"""The backoff that every retry loop uses. It is here so that the client can import it without the engine."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import ParamSpec, TypeVar

from nucleate.schemas.contract import NucleateError

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

MOST_DOUBLINGS = 32
"""Keeps the delay from overflowing in a long outage."""

FIRST_RETRY_SECONDS = 0.05
LONGEST_RETRY_SECONDS = 2.0


@dataclass
class Backoff:
    """A delay that doubles with each failure in a row, up to a limit. The caller does the waiting."""

    first_seconds: float
    longest_seconds: float
    failures: int = 0
    retry_at: float = 0

    @property
    def due(self) -> bool:
        """Whether the delay after the last failure has passed."""
        return time.monotonic() >= self.retry_at

    def delay(self, failures: int) -> float:
        """The seconds to wait after this many failures in a row."""
        return min(self.first_seconds * 2.0 ** min(failures - 1, MOST_DOUBLINGS), self.longest_seconds)

    def fail(self) -> float:
        """Count a failure, and return the seconds to wait before the next attempt."""
        self.failures += 1
        seconds = self.delay(self.failures)
        self.retry_at = time.monotonic() + seconds
        return seconds

    def reset(self) -> None:
        self.failures, self.retry_at = 0, 0


class RetryGuard:
    """Keeps an asyncio loop alive: `async with guard:` swallows a failure of its block, and backs off.

    It logs an outage once, however many attempts fail. Given `only`, it lets all other errors through.
    """

    def __init__(
        self, task: str, only: tuple[type[Exception], ...] = (), on_retry: Callable[[], object] = lambda: None
    ) -> None:
        self._task, self._only, self._on_retry = task, only, on_retry
        self._backoff = Backoff(FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS)

    @property
    def failing(self) -> bool:
        return self._backoff.failures > 0

    async def retry(self, attempt: Callable[P, Awaitable[T]], *args: P.args, **kwargs: P.kwargs) -> T:
        """Call `attempt` until it succeeds."""
        while True:
            async with self:
                return await attempt(*args, **kwargs)

    async def __aenter__(self) -> None:
        pass

    async def __aexit__(self, _type: object, error: BaseException | None, _traceback: object) -> bool:
        if error is None:
            if self.failing:
                log.info("%s works again.", self._task)
            self._backoff.reset()
        if not isinstance(error, self._only or Exception):
            return False
        if not self.failing:
            unexpected = None if self._only or isinstance(error, NucleateError) else error
            log.warning("%s failed, and will be tried again: %s", self._task, error, exc_info=unexpected)
        self._on_retry()
        await asyncio.sleep(self._backoff.fail())
        return True
