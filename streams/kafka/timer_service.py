"""A worker's timers: it produces a tick for each space whose `wake_at` has come."""

import asyncio
import time
from collections import defaultdict
from typing import NamedTuple

from nucleate.graph.store.base import Store
from nucleate.streams.core.timers import POLL_SECONDS, due_events, due_spaces
from nucleate.streams.kafka import metrics
from nucleate.streams.kafka.batcher import Batcher
from nucleate.streams.kafka.metrics import retry_guard
from nucleate.streams.kafka.routing import Router, partition_name
from nucleate.streams.kafka.sender import OutgoingRecord, Sender
from nucleate.streams.kafka.store_thread import StoreThread

BUSY_POLL_SECONDS = 0.02
LISTED_A_SECOND = 5000
"""A long list of due spaces is asked for less often, in proportion."""

CHUNK_SPACES = 200
"""How many spaces are woken at once, over all partitions. New events wait behind that many ticks."""

LARGEST_CHUNK_SPACES = 2000


class SentTicks(NamedTuple):
    """The ticks that were last sent to a partition."""

    last_offset: int
    sent_at: float


class TimerService:
    """Ticks go through Kafka, behind any backlog, so that a "done" in it forestalls its nudge.

    A partition gets its next chunk of ticks once it has folded the last, whatever the other partitions do.
    """

    def __init__(
        self, store: Store, thread: StoreThread, sender: Sender, batcher: Batcher, router: Router
    ) -> None:
        self._store, self._thread, self._sender = store, thread, sender
        self._batcher, self._router = batcher, router
        self._due: dict[str, list[str]] = {}
        self._list_at = 0.0
        self._unfolded: dict[str, SentTicks] = {}
        self._backlogs: dict[str, int] = {}
        metrics.TIMER_DELAY.set_function(self._delay)

    def _delay(self) -> float:
        return max((time.monotonic() - each.sent_at for each in self._unfolded.values()), default=0)

    async def run(self) -> None:
        guard = retry_guard("Waking spaces")
        while True:
            if self._batcher.claimed:
                await guard.retry(self.wake)
            await asyncio.sleep(BUSY_POLL_SECONDS if self._due else POLL_SECONDS)

    async def wake(self) -> None:
        if time.monotonic() >= self._list_at:
            await self._list()
        cursors = self._batcher.cursors
        self._due = {
            partition: spaces for partition, spaces in self._due.items() if spaces and partition in cursors
        }
        self._unfolded = {
            partition: chunk
            for partition, chunk in self._unfolded.items()
            if partition in cursors and cursors[partition].offset <= chunk.last_offset
        }
        if names := [
            name for partition in self._due.keys() - self._unfolded for name in self._take_chunk(partition)
        ]:
            await self._send(names)

    async def _list(self) -> None:
        began = time.monotonic()
        names = await self._thread.run(due_spaces, self._store)
        self._list_at = began + POLL_SECONDS + len(names) / LISTED_A_SECOND
        self._due = defaultdict(list)
        for name in names:
            self._due[self._router.partition_of(name)].append(name)

    def _take_chunk(self, partition: str) -> list[str]:
        """A lagging partition gets few chunks, so each is as large as the backlog that the last one met."""
        size = max(CHUNK_SPACES // len(self._due), self._backlogs.pop(partition, 0), 1)
        chunk = self._due[partition][: min(size, LARGEST_CHUNK_SPACES)]
        del self._due[partition][: len(chunk)]
        return chunk

    async def _send(self, names: list[str]) -> None:
        topic, events = self._router.topic, await self._thread.run(due_events, self._store, names)
        records = [OutgoingRecord(topic, event.space, event.canonical().encode()) for event in events]
        sent: dict[str, SentTicks] = {}
        for number, offset, _ in await self._sender.send(records) if records else ():
            partition = partition_name(topic, number)
            if partition not in sent and (cursor := self._batcher.cursors.get(partition)):
                self._backlogs[partition] = offset - cursor.offset
            sent[partition] = SentTicks(offset, time.monotonic())
        # Replaced and not changed, since the metric reads it from another thread.
        self._unfolded = self._unfolded | sent
