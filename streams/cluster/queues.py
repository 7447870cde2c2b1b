"""Records that wait for the fold, in a queue for each lane, so that no lane waits behind another's flood."""

from collections import Counter, OrderedDict, deque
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

    @property
    def weight(self) -> int:
        """A large record counts as several events."""
        return 1 + len(self.record.value or b"") // EVENT_BYTES


class Queues:
    def __init__(self) -> None:
        self._queues: OrderedDict[str, deque[Delivery]] = OrderedDict()
        self._weights: Counter[str] = Counter()

    def __bool__(self) -> bool:
        return bool(self._queues)

    def __contains__(self, lane: str) -> bool:
        return lane in self._queues

    @property
    def share(self) -> int:
        """How many events each lane should have waiting."""
        return max(LEAST_SHARE, QUEUED_EVENTS // (len(self._queues) or 1))

    def full(self) -> set[str]:
        share = self.share
        return {lane for lane in self._queues if self._weights[lane] >= share}

    def put(self, delivery: Delivery) -> None:
        self._queues.setdefault(delivery.record.lane, deque()).append(delivery)
        self._weights[delivery.record.lane] += delivery.weight

    def take(self, events: int) -> list[Delivery]:
        """A batch, from each lane in turn.

        A purge ends it, and so is committed with the cursors: what it removed is never delivered again.
        """
        batch: list[Delivery] = []
        while self._queues and events > 0:
            lane, queue = self._queues.popitem(last=False)
            batch.append(delivery := queue.popleft())
            if queue:
                self._queues[lane] = queue
            events -= (weight := delivery.weight)
            self._weights[lane] -= weight
            if isinstance(delivery.fate, LoggedEvent) and purges(delivery.fate):
                break
        return batch
