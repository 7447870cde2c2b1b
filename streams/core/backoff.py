"""Waiting out a server's absence, and saying so once."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from redis import RedisError

from nucleate.graph.store.errors import FencedError, StoreUnavailableError
from nucleate.streams.kafka import metrics
from nucleate.streams.kafka.address import KafkaUnavailableError

log = logging.getLogger(__name__)

T = TypeVar("T")
PASSING = (StoreUnavailableError, FencedError, KafkaUnavailableError, RedisError)
FIRST_WAIT_SECONDS = 0.05
LONGEST_WAIT_SECONDS = 2.0


class Backoff:
    """The back-off of one task."""

    def __init__(self, doing: str) -> None:
        self._doing = doing
        self._wait = 0.0
        task = doing.lower().replace(" ", "_")
        self._retries = metrics.RETRIES.labels(task)
        metrics.HELD_UP.labels(task).set_function(lambda: self.failing)

    @property
    def failing(self) -> bool:
        return self._wait > 0

    async def failed(self, error: Exception) -> None:
        if not self.failing:
            log.warning("%s is held up, and will be retried: %s", self._doing, error)
        self._retries.inc()
        self._wait = min(LONGEST_WAIT_SECONDS, 2 * self._wait or FIRST_WAIT_SECONDS)
        await asyncio.sleep(self._wait)

    def succeeded(self) -> None:
        if self.failing:
            log.info("%s goes on", self._doing)
        self._wait = 0.0

    async def insist(self, attempt: Callable[[], Awaitable[T]]) -> T:
        while True:
            try:
                result = await attempt()
            except PASSING as error:
                await self.failed(error)
            else:
                self.succeeded()
                return result
