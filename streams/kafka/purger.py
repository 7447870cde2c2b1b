"""Purges, which read a space's whole log, run beside the fold. Only their own partition waits."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.store.rows import Cursor
from nucleate.streams.core.cache import SpaceCache
from nucleate.streams.core.processor import BatchResult, Processor
from nucleate.streams.kafka.inbox import Delivery
from nucleate.streams.kafka.relay import Relay
from nucleate.streams.kafka.retries import TRANSIENT_ERRORS
from nucleate.streams.kafka.store_thread import StoreThread


class Purging(NamedTuple):
    space: str
    cursor: Cursor
    ack: Callable[[], object]
    outcome: asyncio.Task[BatchResult]


class Purger:
    """It has a thread, a connection and a cache of its own. Its commits pass the same fence as the fold's."""

    def __init__(self, thread: StoreThread, processor: Processor, cache: SpaceCache, relay: Relay) -> None:
        self._thread, self._processor, self._cache, self._relay = thread, processor, cache, relay
        self._under_way: list[Purging] = []

    @property
    def spaces(self) -> set[str]:
        """Nothing else may write to these, or to their partitions' cursors."""
        return {each.space for each in self._under_way}

    def start(self, delivery: Delivery, cursor: Cursor, ended: Callable[[], object]) -> None:
        """It is committed with the cursor, so what it removed is never delivered again."""
        logged, cursor = delivery.route, cursor._replace(offset=delivery.next_offset)
        assert isinstance(logged, LoggedEvent)
        task = asyncio.create_task(self._purge(logged, cursor))
        task.add_done_callback(lambda _: ended())
        self._under_way.append(Purging(logged.event.space, cursor, delivery.ack, task))

    async def _purge(self, logged: LoggedEvent, cursor: Cursor) -> BatchResult:
        outcome = await self._thread.run(self._process, logged, cursor)
        for purge in outcome.purges:
            self._relay.amend(purge)
        return outcome

    def _process(self, logged: LoggedEvent, cursor: Cursor) -> BatchResult:
        try:
            return self._processor.process([logged], (), [cursor])
        finally:
            self._cache.drop()

    def ended(self) -> list[Purging]:
        return [each for each in self._under_way if each.outcome.done()]

    def release(self, purging: Purging) -> None:
        self._under_way.remove(purging)

    async def wait_out(self) -> None:
        """Before a claim, which finds in the store whatever they have committed."""
        while self._under_way:
            with suppress(*TRANSIENT_ERRORS):
                await self._under_way.pop().outcome
