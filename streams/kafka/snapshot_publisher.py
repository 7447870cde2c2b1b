"""Writing snapshots to Redis: after a space's signals have been relayed, and after Redis has lost them."""

import asyncio
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from nucleate.graph.context.snapshot import snapshot_of
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.space import Space
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import PublishedOutbox
from nucleate.schemas import Snapshot
from nucleate.streams.core.cache import SpaceCache
from nucleate.streams.kafka import metrics
from nucleate.streams.kafka.metrics import retry_guard
from nucleate.streams.kafka.routing import Router, topic_of
from nucleate.streams.kafka.snapshots import Snapshots, blank_snapshot
from nucleate.streams.kafka.store_thread import StoreThread

QUIET_SECONDS = 1.0
OVERDUE_SECONDS = 5.0

ROUND_SECONDS = 0.1
"""The pause between rounds, and so the least time between two snapshots of a space."""

SLICE_SECONDS = 0.01
"""How long the fold may be kept from the store's thread."""

LONGEST_SLICE_SECONDS = 1.0
"""Beside long batches, a slice may hold the thread for as long as it waited for it, up to this."""

SLICE_SPACES = 500
LOADED_TOGETHER = 8

REFILL_POLL_SECONDS = 1
REFILL_SPACES = 1000


class DirtySince(NamedTuple):
    since: float
    changed: float


class DirtySet:
    """The spaces that have changed since their last snapshot.

    While a space's partition has a backlog, the space may be about to change again. So its snapshot is put
    off until the space has been quiet for a while, or has waited too long.
    """

    def __init__(self, backlogged: Callable[[str], bool]) -> None:
        self._backlogged = backlogged
        self.spaces: dict[str, DirtySince] = {}

    def add(self, spaces: Iterable[str], now: float) -> None:
        for space in spaces:
            self.spaces[space] = DirtySince(self.spaces[space].since if space in self.spaces else now, now)

    def due(self, now: float) -> list[str]:
        """The spaces to snapshot now, longest dirty first, since the cache will evict those next."""
        return [
            space
            for space, (since, changed) in self.spaces.items()
            if now - changed >= QUIET_SECONDS or now - since >= OVERDUE_SECONDS or not self._backlogged(space)
        ]

    def discard(self, spaces: Iterable[str]) -> None:
        for space in spaces:
            self.spaces.pop(space, None)


def _snapshot(space: Space) -> tuple[SpaceMeta, Snapshot] | None:
    """A space in mid-refold keeps its last whole snapshot, unless that may hold words which are to go."""
    meta = space.meta.model_copy()
    if meta.refolding:
        return (meta, blank_snapshot(meta)) if meta.purging else None
    return meta, snapshot_of(space)


class SnapshotPublisher:
    """Takes a snapshot of each changed space, and writes it once the space's signals have been relayed.

    It then records both in the store, which clears the space's pending mark.
    """

    def __init__(
        self,
        store: Store,
        cache: SpaceCache,
        thread: StoreThread,
        snapshots: Snapshots,
        owns: Callable[[str], bool],
        backlogged: Callable[[str], bool],
    ) -> None:
        self._store, self._cache, self._thread = store, cache, thread
        self._snapshots, self._owns = snapshots, owns
        self._relayed: dict[str, int] = {}
        self._dirty = DirtySet(backlogged)
        self._taking: list[str] = []
        self._taken: dict[str, tuple[SpaceMeta, Snapshot]] = {}
        self._unrecorded: dict[str, PublishedOutbox] = {}
        self._reject_ids: set[str] = set()
        self._changed = asyncio.Event()
        self._store_guard = retry_guard("Recording what was relayed")
        self._redis_guard = retry_guard("Writing snapshots")
        metrics.DIRTY_SNAPSHOTS.set_function(lambda: len({*self._dirty.spaces, *self._taking, *self._taken}))

    @property
    def idle(self) -> bool:
        """Whether nothing is left that can be done now. Without Redis, spaces stay marked for later."""
        snapshots_due = (self._dirty.spaces or self._taking or self._taken) and not self._redis_guard.failing
        return not (self._unrecorded or self._reject_ids or snapshots_due)

    def relayed(self, seqs: Mapping[str, int], reject_ids: Collection[str]) -> None:
        for space, seq in seqs.items():
            self._relayed[space] = max(seq, self._relayed.get(space, 0))
            self._unrecorded[space] = PublishedOutbox(space, self._relayed[space], None)
        self._dirty.add(seqs, time.monotonic())
        self._reject_ids.update(reject_ids)
        self._changed.set()

    async def run(self) -> None:
        while True:
            if not (self._relayed or self._reject_ids):
                self._changed.clear()
                await self._changed.wait()
            await self._store_guard.retry(self._round)
            await asyncio.sleep(ROUND_SECONDS)

    async def _round(self) -> None:
        # A space that has moved to another worker is still marked as pending, so that worker publishes it.
        self._dirty.discard([space for space in self._dirty.spaces if not self._owns(space)])
        self._taken = {space: taken for space, taken in self._taken.items() if self._owns(space)}
        left = [space for space in self._dirty.due(time.monotonic()) if space not in self._taken]
        while True:
            if left and not (self._taken and self._redis_guard.failing):
                del left[: await self._take(left[:SLICE_SPACES])]
            await self._publish()
            await self._record()
            if not left or self._redis_guard.failing:
                break
        pending = {*self._dirty.spaces, *self._taken, *self._unrecorded}
        self._relayed = {space: self._relayed[space] for space in pending}

    async def _take(self, names: list[str]) -> int:
        """Take snapshots of these spaces in order, and return how many there was time for."""
        # They leave the dirty set first, so that a change during the wait gets a snapshot of its own.
        self._dirty.discard(names)
        self._taking = names
        done: dict[str, tuple[SpaceMeta, Snapshot] | None] = {}
        try:
            done = await self._thread.run(self._snapshots_of, names, time.monotonic())
        finally:
            self._taking = []
            self._dirty.add(names[len(done) :], time.monotonic())
        self._taken |= {name: taken for name, taken in done.items() if taken}
        return len(done)

    def _snapshots_of(self, names: list[str], asked: float) -> dict[str, tuple[SpaceMeta, Snapshot] | None]:
        """Build as many snapshots as one slice of the thread's time allows."""
        now = time.monotonic()
        deadline = now + max(SLICE_SECONDS, min(now - asked, LONGEST_SLICE_SECONDS))
        done: dict[str, tuple[SpaceMeta, Snapshot] | None] = {}
        for start in range(0, len(names), LOADED_TOGETHER):
            spaces = self._cache.get(together := names[start : start + LOADED_TOGETHER])
            for name in together:
                done[name] = _snapshot(spaces[name])
                if time.monotonic() > deadline:
                    return done
        return done

    async def _publish(self) -> None:
        ready = [
            (meta, snapshot)
            for meta, snapshot in self._taken.values()
            if self._relayed[meta.name] >= meta.seq
        ]
        if not ready:
            return
        async with self._redis_guard:
            await asyncio.to_thread(self._snapshots.put, [snapshot for _, snapshot in ready])
        if self._redis_guard.failing:
            return
        for meta, _ in ready:
            del self._taken[meta.name]
            # A space in mid-refold stays marked as pending, which makes its next owner resume the refold.
            version = None if meta.refolding else meta.version
            self._unrecorded[meta.name] = PublishedOutbox(meta.name, self._relayed[meta.name], version)

    async def _record(self) -> None:
        published, reject_ids = list(self._unrecorded.values()), set(self._reject_ids)
        if published or reject_ids:
            await self._thread.run(self._store.mark_published, published, reject_ids)
        self._reject_ids -= reject_ids
        for each in published:
            if self._unrecorded[each.space] is each:
                del self._unrecorded[each.space]


class SnapshotRefiller:
    """Puts back the snapshots that Redis has lost, also those of spaces that get no new event.

    For each partition, the store records the `instance_id` of the last Redis that held all its snapshots.
    """

    def __init__(
        self,
        store: Store,
        thread: StoreThread,
        snapshots: Snapshots,
        publisher: SnapshotPublisher,
        router: Router,
        partitions: Callable[[], Collection[str]],
    ) -> None:
        self._store, self._thread, self._snapshots, self._publisher = store, thread, snapshots, publisher
        self._router, self._partitions = router, partitions
        self._filled: dict[str, str | None] = {}

    async def run(self) -> None:
        guard = retry_guard("Refilling snapshots")
        while True:
            await guard.retry(self._round)
            await asyncio.sleep(REFILL_POLL_SECONDS)

    async def _round(self) -> None:
        instance = await asyncio.to_thread(self._snapshots.instance_id)
        own = {partition for partition in self._partitions() if topic_of(partition) == self._router.topic}
        for partition in own:
            if self._filled.get(partition) != instance:
                self._filled[partition] = await self._thread.run(self._store.fact, _refilled_fact(partition))
        if not (partitions := {partition for partition in own if self._filled[partition] != instance}):
            return
        metas = await self._thread.run(self._store.metas)
        wanted = {each.name: (each.generation, each.folded) for each in metas}
        left = [name for name in wanted if self._router.partition_of(name) in partitions]
        while left:
            current = await asyncio.to_thread(self._snapshots.instance_id)
            if current != instance or not partitions <= set(self._partitions()):
                return
            in_redis = await asyncio.to_thread(self._snapshots.versions, names := left[:REFILL_SPACES])
            if missing := [name for name in names if in_redis.get(name, (-1, 0)) < wanted[name]]:
                self._publisher.relayed(await self._thread.run(self._idle_seqs, missing, partitions), [])
                await asyncio.sleep(REFILL_POLL_SECONDS)
            left = left[REFILL_SPACES:] + missing
        for partition in partitions:
            await self._thread.run(self._store.record, _refilled_fact(partition), instance, replace=True)

    def _idle_seqs(self, names: list[str], partitions: Collection[str]) -> dict[str, int]:
        """Leave out the spaces that are pending: they get a snapshot anyway, after their signals."""
        metas = self._store.metas(names)
        marked = {each.space for each in self._store.pending_outbox(partitions)[0]}
        return {meta.name: meta.seq for meta in metas if meta.name not in marked}


def _refilled_fact(partition: str) -> str:
    return f"refilled:{partition}"
