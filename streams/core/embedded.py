"""The embedded mode: the caller's own thread runs the processor."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property, partial

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.store.base import Store
from nucleate.graph.store.errors import FencedError, ScrubPendingError, StoreUnavailableError
from nucleate.language.embedding.encoder import Encoder
from nucleate.schemas import Erase, Forget, Receipt
from nucleate.streams.core.cache import SpaceCache
from nucleate.streams.core.log import Log, Submission, in_batches
from nucleate.streams.core.processor import PRUNE_SECONDS, BatchResult, Processor
from nucleate.streams.core.timers import Heartbeat, due_events, due_spaces

SCRUB_RETRY_SECONDS = 30
"""How often the timers look for a pending scrub."""


class EmbeddedLog(Log):
    """Several processes may share the store. They take turns, a batch at a time."""

    def __init__(self, store: Store, cache: SpaceCache, encoder: Callable[[], Encoder]) -> None:
        self._store = store
        self._cache = cache
        self._encoder = encoder
        self._received = datetime.fromtimestamp(0, UTC)
        self._prune_at = self._scrub_at = 0.0
        self._shared = False
        self._heartbeat = Heartbeat(store)
        self.machine_zone: Callable[[], str | None] = lambda: None

    @cached_property
    def _processor(self) -> Processor:
        processor = Processor(self._store, self._cache, self._encoder())
        processor.machine_zone = self.machine_zone
        return processor

    def append(self, events: Sequence[Submission]) -> Receipt:
        # Strictly rising, because arrival is all that tells apart two equal events with no `id` or `at`.
        self._received = max(datetime.now(UTC), self._received + timedelta(microseconds=1))
        receipt, purged = Receipt(), False
        for batch in in_batches(self._arrivals(events)):
            self._processor.read(batch)
            outcome = self._with_write_lock(partial(self._process, batch))
            receipt.add(outcome.receipt)
            for meta in outcome.metas.values():
                if meta.refolding:
                    receipt.add(self._finish_refold(meta))
            purged = purged or bool(outcome.purges) or any(meta.purging for meta in outcome.metas.values())
        if purged:
            # Only a caller who asked for a removal is held up by the scrub, or hears that it failed.
            self._store.scrub(wait=any(map(_asks_for_removal, events)))
        if events and time.monotonic() > self._prune_at:
            self._prune_at = time.monotonic() + PRUNE_SECONDS
            self._processor.prune()
        return receipt

    def send(self, events: Sequence[Submission]) -> list[str]:
        """Here only folding makes an event durable, so one that is refused has no id to return."""
        refused = {(each.origin, each.event_id) for each in self.append(events).rejected}
        return [each.id for each in self._arrivals(events) if (each.origin, each.id) not in refused]

    def wake(self) -> Receipt:
        self._heartbeat.beat()
        if time.monotonic() >= self._scrub_at:
            self._scrub_at = time.monotonic() + SCRUB_RETRY_SECONDS
            self._store.scrub(wait=False)
        due = due_events(self._store, due_spaces(self._store))
        return self.append([Submission(event, "timer") for event in due])

    def catch_up(self, space: str) -> None:
        """There is no worker to wait for, so finish here a refold or a scrub that a crash cut short."""
        for meta in self._store.metas([space]):
            if meta.refolding:
                self._finish_refold(meta)
        self._store.scrub(wait=False)

    def close(self) -> None:
        self._cache.drop()

    def _arrivals(self, events: Sequence[Submission]) -> Iterator[LoggedEvent]:
        return (
            LoggedEvent.arrived(each.event, self._received, each.origin, each.imported) for each in events
        )

    def _process(self, batch: list[LoggedEvent]) -> BatchResult:
        """Beside another writer, catching up with it costs less than being fenced and loading again."""
        for name in {logged.event.space for logged in batch} if self._shared else ():
            self._cache.current(name)
        return self._processor.process(batch)

    def _finish_refold(self, meta: SpaceMeta) -> Receipt:
        receipt = Receipt()
        while meta.refolding:
            try:
                outcome = self._refold_slice(meta)
            except StoreUnavailableError as error:
                if meta.purging:
                    raise ScrubPendingError(error) from error
                raise
            receipt.add(outcome.receipt)
            meta = outcome.metas[meta.name]
        return receipt

    def _refold_slice(self, meta: SpaceMeta) -> BatchResult:
        """Messages are read without the lock, so another writer may fence that slice off."""
        if meta.rereading and not meta.erasing:
            with suppress(FencedError):
                return self._processor.refold(meta.name)
        return self._with_write_lock(partial(self._processor.refold, meta.name, may_read=False))

    def _with_write_lock(self, work: Callable[[], BatchResult]) -> BatchResult:
        try:
            try:
                with self._store.write_lock():
                    return work()
            except FencedError:
                # Another process has written. A space that is loaded under the lock cannot be stale.
                self._shared = True
                with self._store.write_lock():
                    self._cache.drop()
                    return work()
        except BaseException:
            self._cache.drop()
            raise


def _asks_for_removal(sent: Submission) -> bool:
    return isinstance(sent.event, Erase) or (isinstance(sent.event, Forget) and not sent.event.expired)
