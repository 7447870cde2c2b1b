"""The worker's main loop: claim the partitions, then fold what arrives, a batch at a time.

Each turn of the loop folds one batch and one slice of a refold. A purge reads its space's whole log, so it
runs in another thread, and only its own partition waits for it.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import Cursor, RejectRow
from nucleate.streams.core.cache import SpaceCache
from nucleate.streams.core.log import BATCH_EVENTS
from nucleate.streams.core.processor import BatchResult, Processor
from nucleate.streams.kafka import metrics
from nucleate.streams.kafka.consumer import Offsets
from nucleate.streams.kafka.inbox import Inbox, RoutedRecord
from nucleate.streams.kafka.metrics import TRANSIENT_ERRORS, retry_guard
from nucleate.streams.kafka.relay import OutboxBatch, Relay
from nucleate.streams.kafka.routing import RouteResult
from nucleate.streams.kafka.sender import OutgoingRecord, Sender
from nucleate.streams.kafka.store_thread import StoreThread

log = logging.getLogger(__name__)

TURN_SECONDS = 0.15
"""A record waits for about three turns at worst: the one that it arrives in, a refold's, and its own."""

LEAST_EVENTS = 32
"""With smaller batches, a slow store would spend its time on round trips."""

RECOVERED_SIGNALS = 1000
PAUSE_FETCHING_EVENTS = 16
"""Fetching pauses while a batch of this size or more is folded. A smaller one ends too soon to gain."""


class BatchSizer:
    """Sizes each batch by how long the last took, since the cost of an event varies a hundredfold."""

    def __init__(self) -> None:
        self.events = LEAST_EVENTS

    def note(self, events: int, seconds: float) -> None:
        """The size at most doubles, so a burst after a lull starts small, whatever came before it."""
        fitting = events * TURN_SECONDS / max(seconds, TURN_SECONDS / 2)
        self.events = max(LEAST_EVENTS, min(int(fitting), BATCH_EVENTS))


class RefoldState(NamedTuple):
    """Reading, removing old rows and folding differ in cost, so each phase of a refold has its own sizer."""

    phase: tuple[bool, bool]
    """Whether it is reading, and whether it has rows to remove."""

    sizer: BatchSizer


class RunningPurge(NamedTuple):
    space: str
    cursor: Cursor
    ack: Callable[[], object]
    outcome: asyncio.Task[BatchResult]


class Purger:
    """Runs purges on a thread, a connection and a cache of its own. Its commits pass the usual fence."""

    def __init__(self, thread: StoreThread, processor: Processor, cache: SpaceCache, relay: Relay) -> None:
        self._thread, self._processor, self._cache, self._relay = thread, processor, cache, relay
        self._running: list[RunningPurge] = []

    @property
    def spaces(self) -> set[str]:
        """The spaces being purged. Nothing else may write to them, or to their partitions' cursors."""
        return {each.space for each in self._running}

    def start(self, routed: RoutedRecord, cursor: Cursor, ended: Callable[[], object]) -> None:
        """The purge is committed with the cursor, so the records that it removed are never read again."""
        logged, cursor = routed.route, cursor._replace(offset=routed.next_offset)
        assert isinstance(logged, LoggedEvent)
        task = asyncio.create_task(self._purge(logged, cursor))
        task.add_done_callback(lambda _: ended())
        self._running.append(RunningPurge(logged.event.space, cursor, routed.ack, task))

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

    def ended(self) -> list[RunningPurge]:
        return [each for each in self._running if each.outcome.done()]

    def release(self, purge: RunningPurge) -> None:
        self._running.remove(purge)

    async def join(self) -> None:
        """Wait for every purge. The claim that follows reads from the store whatever they committed."""
        while self._running:
            with suppress(*TRANSIENT_ERRORS):
                await self._running.pop().outcome


class Batcher:
    """The store is the only record of progress. After a failure, the batcher claims its cursors again."""

    def __init__(
        self,
        *,
        store: Store,
        cache: SpaceCache,
        processor: Processor,
        thread: StoreThread,
        inbox: Inbox,
        offsets: Offsets,
        forwarder: Sender,
        relay: Relay,
        purger: Purger,
        check: Callable[[frozenset[str]], None],
    ) -> None:
        """`check` raises if these partitions must not be claimed."""
        self._check = check
        self._store, self._cache, self._processor, self._thread = store, cache, processor, thread
        self._inbox, self._offsets = inbox, offsets
        self._forwarder, self._relay, self._purger = forwarder, relay, purger
        self.guard = retry_guard("Folding")
        self.cursors: dict[str, Cursor] = {}
        self._epoch = -1
        self._sizer = BatchSizer()
        self._refolding: dict[str, RefoldState] = {}
        metrics.REFOLDING.set_function(lambda: len(self._refolding))

    @property
    def claimed(self) -> bool:
        """Whether it holds the partitions that it is now assigned."""
        return self._epoch == self._inbox.epoch

    async def run(self) -> None:
        """Return once the inbox is closed and empty."""
        inbox = self._inbox
        self._processor.before_commit = partial(
            asyncio.get_running_loop().call_soon_threadsafe, inbox.pause_fetching, False
        )
        while inbox.waiting or not inbox.closed:
            async with self.guard:
                try:
                    await self._turn()
                except TRANSIENT_ERRORS:
                    inbox.reset()
                    raise
            await inbox.until(self._has_work)

    def _has_work(self) -> bool:
        waiting = self._inbox.waiting
        drained = self._inbox.closed and not waiting
        return bool(
            waiting.ready or self._next_refold() or self._purger.ended() or not self.claimed or drained
        )

    def _next_refold(self) -> str | None:
        return next((name for name in self._refolding if name not in self._purger.spaces), None)

    async def _turn(self) -> None:
        if not self.claimed:
            await self._claim()
        for purge in self._purger.ended():
            await self._after_purge(purge)
        if self._inbox.waiting.ready and self.claimed:
            await self._fold_batch()
        if (name := self._next_refold()) and self.claimed:
            await self._refold_slice(name)

    async def _claim(self) -> None:
        """Fence off the partitions' earlier owners, and start reading from the stored cursors."""
        await self._purger.join()
        epoch, partitions, before = self._inbox.epoch, self._inbox.partitions, set(self.cursors)
        self.cursors, self._refolding = {}, {}
        await self._thread.run(self._cache.drop)
        if partitions:
            await self._thread.run(self._check, partitions)
            claimed = await self._thread.run(self._store.cursors, partitions, claim=True)
            start = await self._offsets.start_offsets({cursor.name: cursor.offset for cursor in claimed})
            self.cursors = {cursor.name: cursor._replace(offset=start[cursor.name]) for cursor in claimed}
            if any(cursor.offset < 0 for cursor in claimed):
                # Recording where a new partition starts lets a later claim see what retention has taken.
                await self._commit([], start)
            await self._recover(partitions)
            self._inbox.begin(epoch, start)
            if partitions != before:
                log.info("Working on %d partitions", len(partitions))
        self._epoch = epoch

    async def _recover(self, partitions: frozenset[str]) -> None:
        """Send again what was committed and may not have gone out, and resume the refolds."""
        marked, rejects = await self._thread.run(self._store.pending_outbox, partitions)
        metas = {
            meta.name: meta
            for meta in await self._thread.run(self._store.metas, [each.space for each in marked])
        }
        await self._relay.put(OutboxBatch({}, [], rejects))
        for space, relayed in marked:
            if metas[space].erasing:
                continue
            while relayed < metas[space].seq and (
                signals := await self._thread.run(self._store.signals, space, relayed, RECOVERED_SIGNALS)
            ):
                relayed = signals[-1].seq
                await self._relay.put(OutboxBatch({space: relayed}, signals, []))
        await self._publish(BatchResult(metas=metas))

    async def _fold_batch(self) -> None:
        batch = self._inbox.waiting.take(self._sizer.events)
        if batch.records:
            await self._fold(batch.records)
        for each in batch.purges:
            self._purger.start(each, self.cursors[each.record.partition], self._inbox.notify)

    async def _fold(self, batch: Sequence[RoutedRecord]) -> None:
        routes = [each.route for each in batch]
        if forwards := [route for route in routes if isinstance(route, OutgoingRecord)]:
            await self._forwarder.send(forwards)
            metrics.FORWARDED.inc(len(forwards))
        seconds = await self._commit(routes, {each.record.partition: each.next_offset for each in batch})
        self._sizer.note(sum(each.weight for each in batch), seconds)
        metrics.BATCH_SECONDS.observe(seconds)
        metrics.DELAY_SECONDS.observe(max(0, time.time() - batch[0].record.timestamp_ms / 1000))
        for each in batch:
            each.ack()

    async def _after_purge(self, purge: RunningPurge) -> None:
        self._purger.release(purge)
        outcome = purge.outcome.result()
        await self._thread.run(self._cache.drop, [purge.space])
        self._advance([purge.cursor])
        await self._publish(outcome)
        purge.ack()
        if self.claimed:
            self._inbox.waiting.resume(purge.cursor.name)

    async def _refold_slice(self, name: str) -> None:
        sizer = self._refolding[name].sizer
        outcome, seconds = await self._thread.timed(self._processor.refold, name, sizer.events)
        sizer.note(sizer.events, seconds)
        await self._publish(outcome)

    async def _commit(self, routes: Sequence[RouteResult], offsets: dict[str, int]) -> float:
        """Fold and commit these with the new offsets. Return the seconds that the store's thread took."""
        moved = [self.cursors[partition]._replace(offset=offset) for partition, offset in offsets.items()]
        events = [route for route in routes if isinstance(route, LoggedEvent)]
        rejects = [route for route in routes if isinstance(route, RejectRow)]
        self._inbox.pause_fetching(len(events) >= PAUSE_FETCHING_EVENTS)
        try:
            outcome, seconds = await self._thread.timed(self._processor.process, events, rejects, moved)
        finally:
            self._inbox.pause_fetching(False)
        self._advance(moved)
        await self._publish(outcome)
        return seconds

    def _advance(self, committed: Sequence[Cursor]) -> None:
        self.cursors |= {cursor.name: cursor._replace(version=cursor.version + 1) for cursor in committed}

    async def _publish(self, outcome: BatchResult) -> None:
        """Queue what was committed for the relay, and note which spaces are still refolding."""
        metrics.count_batch(outcome)
        for name, meta in outcome.metas.items():
            # Moved to the back, so that several refolds take turns.
            refold = self._refolding.pop(name, None)
            phase = bool(meta.rereading and not meta.erasing), meta.clearing or meta.erasing
            if meta.refolding:
                self._refolding[name] = (
                    refold if refold and refold.phase == phase else RefoldState(phase, BatchSizer())
                )
        seqs = {name: meta.seq for name, meta in outcome.metas.items()}
        await self._relay.put(OutboxBatch(seqs, outcome.signals, outcome.rejects))
