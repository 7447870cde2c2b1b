"""Records between Kafka and the fold. It lets through an unbroken run from the cursors, or nothing."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from nucleate.graph.log import LoggedEvent
from nucleate.streams.cluster.routing import Fate, Record
from nucleate.streams.log import BATCH_BYTES, BATCH_EVENTS
from nucleate.streams.purging import purges

BUFFERED_BATCHES = 2


class Delivery(NamedTuple):
    record: Record
    fate: Fate
    ack: Callable[[], object]


class Inbox:
    """Each fetch is announced with `expect`, and only what was announced is then accepted, in that order.

    So a record that Faust drops or delivers late cannot be mistaken for a real gap in the offsets,
    such as transactions and compaction leave. Whatever goes wrong, the answer is `reset`: a new
    epoch, in which the worker claims its lanes and reading starts again from their cursors.
    """

    def __init__(self) -> None:
        self.epoch = 0
        self.lanes: frozenset[str] = frozenset()
        self.start: dict[str, int] | None = None
        """Where this epoch's reading starts, once the worker has said so."""

        self.closed = False
        self.backlogged = False
        """Whether the last batch was at least half full."""

        self._held = False
        self._expected: dict[str, deque[int]] = {}
        self._records: deque[Delivery] = deque()
        self._bytes = 0
        self._changed = asyncio.Event()

    def reset(self, lanes: Iterable[str] | None = None) -> None:
        self.epoch += 1
        self.lanes = self.lanes if lanes is None else frozenset(lanes)
        self.start, self._expected, self._records, self._bytes = None, {}, deque(), 0
        self._changed.set()

    def begin(self, epoch: int, offsets: Mapping[str, int]) -> None:
        if epoch == self.epoch:
            self.start = dict(offsets)
            self._changed.set()

    def close(self) -> None:
        """Fetch no more."""
        self.closed = True
        self._changed.set()

    def hold(self, held: bool) -> None:
        """Fetching and folding share one interpreter, so fetching is best left to the wait for a commit."""
        self._held = held
        self._changed.set()

    def expect(self, lane: str, offsets: Iterable[int]) -> None:
        self._expected.setdefault(lane, deque()).extend(offsets)

    def deliver(self, delivery: Delivery) -> None:
        record = delivery.record
        expected = self._expected.get(record.lane)
        if expected and expected[0] == record.offset:
            expected.popleft()
            if not expected:
                del self._expected[record.lane]
            self._records.append(delivery)
            self._bytes += len(record.value or b"")
            self._changed.set()

    def take(self) -> list[Delivery]:
        """What is already here, up to one batch.

        A purge ends it, and so is committed with the cursors: what it removed is never delivered again.
        """
        batch: list[Delivery] = []
        size = 0
        while self._records and len(batch) < BATCH_EVENTS and size < BATCH_BYTES:
            batch.append(self._records.popleft())
            size += len(batch[-1].record.value or b"")
            if isinstance(fate := batch[-1].fate, LoggedEvent) and purges(fate):
                break
        self._bytes -= size
        self.backlogged = 2 * len(batch) >= BATCH_EVENTS or 2 * size >= BATCH_BYTES
        self._changed.set()
        return batch

    @property
    def waiting(self) -> int:
        return len(self._records)

    @property
    def all_delivered(self) -> bool:
        return not self._expected

    @property
    def wants_more(self) -> bool:
        roomy = (
            self.waiting < BUFFERED_BATCHES * BATCH_EVENTS and self._bytes < BUFFERED_BATCHES * BATCH_BYTES
        )
        return roomy and bool(self.start) and not (self.closed or self._held)

    async def until(self, holds: Callable[[], object], seconds: float | None = None) -> bool:
        """Wait for a condition on this inbox, and say whether it came to hold in time."""
        if not holds():
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    while not holds():
                        self._changed.clear()
                        await self._changed.wait()
        return bool(holds())
