"""The buffer between Kafka and the fold. It admits only an unbroken run of records from each cursor."""

import asyncio
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from nucleate.graph.core.log import LoggedEvent
from nucleate.streams.core.log import BATCH_BYTES, BATCH_EVENTS
from nucleate.streams.erasure.purge import purges
from nucleate.streams.kafka.routing import KafkaRecord, RouteResult

QUEUED_EVENTS = 2 * BATCH_EVENTS
LEAST_SHARE = 50
EVENT_BYTES = BATCH_BYTES // BATCH_EVENTS


class RoutedRecord(NamedTuple):
    record: KafkaRecord
    route: RouteResult
    ack: Callable[[], object]
    skips: int = 0
    """How many of the offsets that follow it hold only transaction markers and aborted records."""

    @property
    def next_offset(self) -> int:
        return self.record.offset + 1 + self.skips

    @property
    def weight(self) -> int:
        """A large record counts as several events."""
        return 1 + len(self.record.value or b"") // EVENT_BYTES


class Batch(NamedTuple):
    records: list[RoutedRecord]
    purges: list[RoutedRecord]
    """Each follows its partition's other records in the batch, and has paused that partition."""


class PartitionQueues:
    """A queue for each partition, served in turn, so that a flood on one does not delay the others."""

    def __init__(self) -> None:
        self._queues: dict[str, deque[RoutedRecord]] = {}
        self._weights: Counter[str] = Counter()
        self._turns: deque[str] = deque()
        """The partitions that have records, and are not paused."""

    def __bool__(self) -> bool:
        """Whether any partition has records, or is paused."""
        return bool(self._queues)

    def __contains__(self, partition: str) -> bool:
        return partition in self._queues

    @property
    def ready(self) -> bool:
        return bool(self._turns)

    @property
    def share(self) -> int:
        """How many events each partition should have waiting."""
        return max(LEAST_SHARE, QUEUED_EVENTS // (len(self._queues) or 1))

    def full(self) -> set[str]:
        share = self.share
        return {partition for partition in self._queues if self._weights[partition] >= share}

    def put(self, routed: RoutedRecord) -> None:
        if (partition := routed.record.partition) not in self._queues:
            self._queues[partition] = deque()
            self._turns.append(partition)
        self._queues[partition].append(routed)
        self._weights[partition] += routed.weight

    def take(self, events: int) -> Batch:
        """Take up to this many events, one from each partition in turn. A purge pauses its partition."""
        batch = Batch([], [])
        while self._turns and events > 0:
            partition = self._turns.popleft()
            routed = self._queues[partition].popleft()
            events -= (weight := routed.weight)
            self._weights[partition] -= weight
            if isinstance(routed.route, LoggedEvent) and purges(routed.route):
                batch.purges.append(routed)
            else:
                batch.records.append(routed)
                self.resume(partition)
        return batch

    def resume(self, partition: str) -> None:
        if self._queues[partition]:
            self._turns.append(partition)
        else:
            del self._queues[partition]


class Inbox:
    """Each fetch is announced with `expect`, and only what was announced is then accepted, in that order.

    So a record that Faust drops or delivers late cannot be mistaken for a real gap in the offsets,
    such as transactions and compaction leave. Whatever goes wrong, the answer is `reset`: a new
    epoch, in which the worker claims its partitions and reading starts again from their cursors.
    """

    def __init__(self) -> None:
        self.epoch = 0
        self.partitions: frozenset[str] = frozenset()
        self.start: dict[str, int] | None = None
        """Where this epoch's reading starts, once the worker has said so."""

        self.closed = False
        self.waiting = PartitionQueues()
        self._fetching_paused = False
        self._expected: dict[str, deque[int]] = {}
        self._changed = asyncio.Event()

    def reset(self, partitions: Iterable[str] | None = None) -> None:
        self.epoch += 1
        self.partitions = self.partitions if partitions is None else frozenset(partitions)
        self.start, self._expected, self.waiting = None, {}, PartitionQueues()
        self._changed.set()

    def begin(self, epoch: int, offsets: Mapping[str, int]) -> None:
        if epoch == self.epoch:
            self.start = dict(offsets)
            self._changed.set()

    def close(self) -> None:
        """Fetch no more."""
        self.closed = True
        self._changed.set()

    def notify(self) -> None:
        """Make the tasks that wait in `until` check their conditions again."""
        self._changed.set()

    def pause_fetching(self, paused: bool) -> None:
        """Pause or resume fetching, which would compete for the GIL while a batch is being folded."""
        self._fetching_paused = paused
        self._changed.set()

    def expect(self, partition: str, offsets: Iterable[int]) -> None:
        self._expected.setdefault(partition, deque()).extend(offsets)

    def deliver(self, routed: RoutedRecord) -> None:
        record = routed.record
        expected = self._expected.get(record.partition)
        if expected and expected[0] == record.offset:
            expected.popleft()
            if not expected:
                del self._expected[record.partition]
            self.waiting.put(routed)
            self._changed.set()

    @property
    def all_delivered(self) -> bool:
        return not self._expected

    @property
    def wants_more(self) -> bool:
        return bool(self.start) and not (self.closed or self._fetching_paused)

    async def until(self, holds: Callable[[], object], seconds: float | None = None) -> bool:
        """Wait for a condition on this inbox, and say whether it came to hold in time."""
        if not holds():
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    while not holds():
                        self._changed.clear()
                        await self._changed.wait()
        return bool(holds())
