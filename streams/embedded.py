"""The embedded mode: the caller's own thread runs the processor."""

import time
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property, partial

from nucleate.graph.log import LoggedEvent
from nucleate.graph.store.base import Store
from nucleate.graph.store.errors import FencedError
from nucleate.language.encoder import Encoder
from nucleate.schemas import Receipt
from nucleate.streams.cache import SpaceCache
from nucleate.streams.log import BATCH_BYTES, BATCH_EVENTS, Log, Sent
from nucleate.streams.processor import PRUNE_SECONDS, Outcome, Processor
from nucleate.streams.timers import due_events, due_spaces


class EmbeddedLog(Log):
    """Several processes may share the store. They take turns, a batch at a time."""

    def __init__(self, store: Store, cache: SpaceCache, encoder: Callable[[], Encoder]) -> None:
        self._store = store
        self._cache = cache
        self._encoder = encoder
        self._received = datetime.fromtimestamp(0, UTC)
        self._prune_at = 0.0
        self._shared = False

    @cached_property
    def _processor(self) -> Processor:
        return Processor(self._store, self._cache, self._encoder())

    def append(self, events: Sequence[Sent]) -> Receipt:
        # Strictly rising, because arrival is all that tells apart two equal events with no `id` or `at`.
        self._received = max(datetime.now(UTC), self._received + timedelta(microseconds=1))
        receipt = Receipt()
        for batch in _batches(events, self._received):
            outcome = self._in_turn(partial(self._processed, batch))
            receipt.add(outcome.receipt)
            for name, head in outcome.heads.items():
                if head.refolding:
                    receipt.add(self._refolded(name))
            if outcome.purges or any(head.purging for head in outcome.heads.values()):
                self._store.scrub(wait=True)
        if events and time.monotonic() > self._prune_at:
            self._prune_at = time.monotonic() + PRUNE_SECONDS
            self._processor.prune()
        return receipt

    def send(self, events: Sequence[Sent]) -> list[str]:
        """Here only folding makes an event durable."""
        self.append(events)
        return [LoggedEvent.arrived(sent.event, self._received, sent.origin).id for sent in events]

    def wake(self) -> Receipt:
        due = due_events(self._store, due_spaces(self._store))
        return self.append([Sent(event, "timer") for event in due])

    def catch_up(self, space: str) -> None:
        """There is no worker to wait for, so finish here a refold or a scrub that a crash cut short."""
        if any(head.refolding for head in self._store.heads([space])):
            self._refolded(space)
        self._store.scrub(wait=False)

    def close(self) -> None:
        self._cache.drop()

    def _processed(self, batch: list[LoggedEvent]) -> Outcome:
        """Beside another writer, catching up with it costs less than being fenced and loading again."""
        for name in {logged.event.space for logged in batch} if self._shared else ():
            self._cache.current(name)
        return self._processor.process(batch)

    def _refolded(self, space: str) -> Receipt:
        receipt = Receipt()
        while True:
            outcome = self._in_turn(partial(self._processor.refold, space))
            receipt.add(outcome.receipt)
            if not outcome.heads[space].refolding:
                return receipt

    def _in_turn(self, work: Callable[[], Outcome]) -> Outcome:
        try:
            try:
                with self._store.taking_turn():
                    return work()
            except FencedError:
                # Another process has written. Spaces that are loaded within a turn cannot be stale.
                self._shared = True
                with self._store.taking_turn():
                    self._cache.drop()
                    return work()
        except BaseException:
            self._cache.drop()
            raise


def _batches(events: Sequence[Sent], received: datetime) -> Iterator[list[LoggedEvent]]:
    batch: list[LoggedEvent] = []
    size = 0
    for event, origin, imported in events:
        batch.append(LoggedEvent.arrived(event, received, origin, imported))
        size += len(batch[-1].body)
        if len(batch) == BATCH_EVENTS or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
