"""Records that wait for the fold, in a queue for each lane, so that no lane waits behind another's flood."""

from collections import Counter, deque
from collections.abc import Callable
from typing import NamedTuple

from nucleate.graph.log import LoggedEvent
from nucleate.streams.cluster.routing import Fate, Record
from nucleate.streams.log import BATCH_BYTES, BATCH_EVENTS
from nucleate.streams.purging import purges

QUEUED_EVENTS = 2 * BATCH_EVENTS
LEAST_SHARE = 50
EVENT_BYTES = BATCH_BYTES // BATCH_EVENTS


class Delivery(NamedTuple):
    record: Record
    fate: Fate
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
    deliveries: list[Delivery]
    purges: list[Delivery]
    """Each comes after the batch's other records of its lane, and has paused that lane."""


class Queues:
    def __init__(self) -> None:
        self._queues: dict[str, deque[Delivery]] = {}
        self._weights: Counter[str] = Counter()
        self._turns: deque[str] = deque()
        """The lanes that have records, and are not paused."""

    def __bool__(self) -> bool:
        """Whether any lane has records, or is paused."""
        return bool(self._queues)

    def __contains__(self, lane: str) -> bool:
        return lane in self._queues

    @property
    def ready(self) -> bool:
        return bool(self._turns)

    @property
    def share(self) -> int:
        """How many events each lane should have waiting."""
        return max(LEAST_SHARE, QUEUED_EVENTS // (len(self._queues) or 1))

    def full(self) -> set[str]:
        share = self.share
        return {lane for lane in self._queues if self._weights[lane] >= share}

    def put(self, delivery: Delivery) -> None:
        if (lane := delivery.record.lane) not in self._queues:
            self._queues[lane] = deque()
            self._turns.append(lane)
        self._queues[lane].append(delivery)
        self._weights[lane] += delivery.weight

    def take(self, events: int) -> Batch:
        """From each lane in turn."""
        batch = Batch([], [])
        while self._turns and events > 0:
            lane = self._turns.popleft()
            delivery = self._queues[lane].popleft()
            events -= (weight := delivery.weight)
            self._weights[lane] -= weight
            if isinstance(delivery.fate, LoggedEvent) and purges(delivery.fate):
                batch.purges.append(delivery)
            else:
                batch.deliveries.append(delivery)
                self.resume(lane)
        return batch

    def resume(self, lane: str) -> None:
        if self._queues[lane]:
            self._turns.append(lane)
        else:
            del self._queues[lane]
