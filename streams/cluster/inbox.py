"""Records between Kafka and the fold. It lets through an unbroken run from the cursors, or nothing."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

from nucleate.streams.cluster.queues import Delivery, Queues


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
        self.waiting = Queues()
        self._held = False
        self._expected: dict[str, deque[int]] = {}
        self._changed = asyncio.Event()

    def reset(self, lanes: Iterable[str] | None = None) -> None:
        self.epoch += 1
        self.lanes = self.lanes if lanes is None else frozenset(lanes)
        self.start, self._expected, self.waiting = None, {}, Queues()
        self._changed.set()

    def begin(self, epoch: int, offsets: Mapping[str, int]) -> None:
        if epoch == self.epoch:
            self.start = dict(offsets)
            self._changed.set()

    def close(self) -> None:
        """Fetch no more."""
        self.closed = True
        self._changed.set()

    def stir(self) -> None:
        """Have those who wait in `until` look again."""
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
            self.waiting.put(delivery)
            self._changed.set()

    @property
    def all_delivered(self) -> bool:
        return not self._expected

    @property
    def wants_more(self) -> bool:
        return bool(self.start) and not (self.closed or self._held)

    async def until(self, holds: Callable[[], object], seconds: float | None = None) -> bool:
        """Wait for a condition on this inbox, and say whether it came to hold in time."""
        if not holds():
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    while not holds():
                        self._changed.clear()
                        await self._changed.wait()
        return bool(holds())
