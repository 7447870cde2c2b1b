"""The worker's loop: claim the partitions, then fold what arrives, a batch at a time."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import Cursor, RejectRow
from nucleate.streams.core.cache import SpaceCache
from nucleate.streams.core.log import BATCH_EVENTS
from nucleate.streams.core.processor import BatchResult, Processor
from nucleate.streams.kafka import metrics
from nucleate.streams.kafka.inbox import Delivery, Inbox
from nucleate.streams.kafka.offsets import Offsets
from nucleate.streams.kafka.purger import Purger, Purging
from nucleate.streams.kafka.relay import OutboxBatch, Relay
from nucleate.streams.kafka.retries import TRANSIENT_ERRORS, retry_guard
from nucleate.streams.kafka.routing import RouteResult
from nucleate.streams.kafka.sender import Outgoing, Sender
from nucleate.streams.kafka.store_thread import StoreThread

TURN_SECONDS = 0.15
"""A record waits for about three turns at worst: the one that it arrives in, a refold's, and its own."""

LEAST_EVENTS = 32
"""Fewer would spend a slow store's time on round trips."""

log = logging.getLogger(__name__)

RECOVERED_SIGNALS = 1000
HELD_FROM_EVENTS = 16
"""A smaller batch is folded too soon to be worth keeping the next record waiting."""


class BatchSizer:
    """What an event costs varies a hundredfold, so the size of a turn follows the time that the last took."""

    def __init__(self) -> None:
        self.events = LEAST_EVENTS

    def note(self, events: int, seconds: float) -> None:
        """The size at most doubles, so a burst after a lull starts small, whatever came before it."""
        fitting = events * TURN_SECONDS / max(seconds, TURN_SECONDS / 2)
        self.events = max(LEAST_EVENTS, min(int(fitting), BATCH_EVENTS))


class Refold(NamedTuple):
    """Removing old rows costs less than folding, so each has a sizer of its own."""

    removing: bool
    sizer: BatchSizer


class Batcher:
    """The store is the only record of progress. After any failure, it is asked again where things stand."""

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
        self._refolding: dict[str, Refold] = {}
        metrics.REFOLDING.set_function(lambda: len(self._refolding))

    @property
    def claimed(self) -> bool:
        """Whether it holds the partitions that it is now assigned."""
        return self._epoch == self._inbox.epoch

    async def run(self) -> None:
        """Return once the inbox is closed and empty."""
        inbox = self._inbox
        self._processor.before_commit = partial(
            asyncio.get_running_loop().call_soon_threadsafe, inbox.hold, False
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
        for purging in self._purger.ended():
            await self._after_purge(purging)
        if self._inbox.waiting.ready and self.claimed:
            await self._fold_batch()
        if (name := self._next_refold()) and self.claimed:
            await self._refold_slice(name)

    async def _claim(self) -> None:
        await self._purger.wait_out()
        epoch, partitions, before = self._inbox.epoch, self._inbox.partitions, set(self.cursors)
        self.cursors, self._refolding = {}, {}
        await self._thread.run(self._cache.drop)
        if partitions:
            await self._thread.run(self._check, partitions)
            claimed = await self._thread.run(self._store.cursors, partitions, claim=True)
            start = await self._offsets.checked({cursor.name: cursor.offset for cursor in claimed})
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
        await self._pass_on(BatchResult(metas=metas))

    async def _fold_batch(self) -> None:
        batch = self._inbox.waiting.take(self._sizer.events)
        if batch.deliveries:
            await self._fold(batch.deliveries)
        for each in batch.purges:
            self._purger.start(each, self.cursors[each.record.partition], self._inbox.stir)

    async def _fold(self, batch: Sequence[Delivery]) -> None:
        routes = [each.route for each in batch]
        if forwards := [route for route in routes if isinstance(route, Outgoing)]:
            await self._forwarder.send(forwards)
            metrics.FORWARDED.inc(len(forwards))
        seconds = await self._commit(routes, {each.record.partition: each.next_offset for each in batch})
        self._sizer.note(sum(each.weight for each in batch), seconds)
        metrics.BATCH_SECONDS.observe(seconds)
        metrics.DELAY_SECONDS.observe(max(0, time.time() - batch[0].record.timestamp_ms / 1000))
        for each in batch:
            each.ack()

    async def _after_purge(self, purging: Purging) -> None:
        self._purger.release(purging)
        outcome = purging.outcome.result()
        await self._thread.run(self._cache.drop, [purging.space])
        self._moved([purging.cursor])
        await self._pass_on(outcome)
        purging.ack()
        if self.claimed:
            self._inbox.waiting.resume(purging.cursor.name)

    async def _refold_slice(self, name: str) -> None:
        sizer = self._refolding[name].sizer
        outcome, seconds = await self._thread.timed(self._processor.refold, name, sizer.events)
        sizer.note(sizer.events, seconds)
        await self._pass_on(outcome)

    async def _commit(self, routes: Sequence[RouteResult], offsets: dict[str, int]) -> float:
        """Return the seconds that the store's thread spent on it."""
        moved = [self.cursors[partition]._replace(offset=offset) for partition, offset in offsets.items()]
        events = [route for route in routes if isinstance(route, LoggedEvent)]
        rejects = [route for route in routes if isinstance(route, RejectRow)]
        self._inbox.hold(len(events) >= HELD_FROM_EVENTS)
        try:
            outcome, seconds = await self._thread.timed(self._processor.process, events, rejects, moved)
        finally:
            self._inbox.hold(False)
        self._moved(moved)
        await self._pass_on(outcome)
        return seconds

    def _moved(self, committed: Sequence[Cursor]) -> None:
        self.cursors |= {cursor.name: cursor._replace(version=cursor.version + 1) for cursor in committed}

    async def _pass_on(self, outcome: BatchResult) -> None:
        metrics.count(outcome)
        for name, meta in outcome.metas.items():
            # Moved to the back, so that several refolds take turns.
            refold, removing = self._refolding.pop(name, None), meta.clearing or meta.erasing
            if meta.refolding:
                self._refolding[name] = (
                    refold if refold and refold.removing == removing else Refold(removing, BatchSizer())
                )
        seqs = {name: meta.seq for name, meta in outcome.metas.items()}
        await self._relay.put(OutboxBatch(seqs, outcome.signals, outcome.rejects))
