"""After a space's signals are out: write its snapshot, then record both in the store."""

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
from nucleate.streams.kafka.retries import retry_guard
from nucleate.streams.kafka.snapshots import Snapshots, blank_snapshot
from nucleate.streams.kafka.store_thread import StoreThread

QUIET_SECONDS = 1.0
OVERDUE_SECONDS = 5.0

ROUND_SECONDS = 0.1
"""The pause between rounds, and so the least time between two snapshots of a space."""

SLICE_SECONDS = 0.01
"""How long the fold may be kept from the store's thread."""

LONGEST_SLICE_SECONDS = 1.0
"""To keep up with long batches or a slow store, a slice may last as long as it waited for its turn."""

SLICE_SPACES = 500
LOADED_TOGETHER = 8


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
        self.debts: dict[str, DirtySince] = {}

    def add(self, spaces: Iterable[str], now: float) -> None:
        for space in spaces:
            self.debts[space] = DirtySince(self.debts[space].since if space in self.debts else now, now)

    def due(self, now: float) -> list[str]:
        """Longest owed first, since those are the next to be evicted."""
        return [
            space
            for space, (since, changed) in self.debts.items()
            if now - changed >= QUIET_SECONDS or now - since >= OVERDUE_SECONDS or not self._backlogged(space)
        ]

    def strike(self, spaces: Iterable[str]) -> None:
        for space in spaces:
            self.debts.pop(space, None)


def _snapshot(space: Space) -> tuple[SpaceMeta, Snapshot] | None:
    """A space in mid-refold keeps its last whole snapshot, unless that may hold words which are to go."""
    meta = space.meta.model_copy()
    if meta.refolding:
        return (meta, blank_snapshot(meta)) if meta.purging else None
    return meta, snapshot_of(space)


class SnapshotPublisher:
    """A changed space is first owed a snapshot, then has one taken, which waits for its signals."""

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
        self._owed = DirtySet(backlogged)
        self._taking: list[str] = []
        self._taken: dict[str, tuple[SpaceMeta, Snapshot]] = {}
        self._unrecorded: dict[str, PublishedOutbox] = {}
        self._reject_ids: set[str] = set()
        self._news = asyncio.Event()
        self._store_guard = retry_guard("Recording what was relayed")
        self._redis_guard = retry_guard("Writing snapshots")
        metrics.SNAPSHOTS_OWED.set_function(lambda: len({*self._owed.debts, *self._taking, *self._taken}))

    @property
    def idle(self) -> bool:
        """Whether nothing is left that can be done now. Without Redis, spaces stay marked for later."""
        snapshots_due = (self._owed.debts or self._taking or self._taken) and not self._redis_guard.failing
        return not (self._unrecorded or self._reject_ids or snapshots_due)

    def relayed(self, seqs: Mapping[str, int], reject_ids: Collection[str]) -> None:
        for space, seq in seqs.items():
            self._relayed[space] = max(seq, self._relayed.get(space, 0))
            self._unrecorded[space] = PublishedOutbox(space, self._relayed[space], None)
        self._owed.add(seqs, time.monotonic())
        self._reject_ids.update(reject_ids)
        self._news.set()

    async def run(self) -> None:
        while True:
            if not (self._relayed or self._reject_ids):
                self._news.clear()
                await self._news.wait()
            await self._store_guard.retry(self._round)
            await asyncio.sleep(ROUND_SECONDS)

    async def _round(self) -> None:
        # The new owner of a space finds it marked.
        self._owed.strike([space for space in self._owed.debts if not self._owns(space)])
        self._taken = {space: taken for space, taken in self._taken.items() if self._owns(space)}
        left = [space for space in self._owed.due(time.monotonic()) if space not in self._taken]
        while True:
            if left and not (self._taken and self._redis_guard.failing):
                del left[: await self._take(left[:SLICE_SPACES])]
            await self._publish()
            await self._record()
            if not left or self._redis_guard.failing:
                break
        pending = {*self._owed.debts, *self._taken, *self._unrecorded}
        self._relayed = {space: self._relayed[space] for space in pending}

    async def _take(self, names: list[str]) -> int:
        """Return how many of them, from the first on, have been seen to."""
        # They are struck off first, so that a change during the wait is owed a snapshot of its own.
        self._owed.strike(names)
        self._taking = names
        done: dict[str, tuple[SpaceMeta, Snapshot] | None] = {}
        try:
            done = await self._thread.run(self._snapshots_of, names, time.monotonic())
        finally:
            self._taking = []
            self._owed.add(names[len(done) :], time.monotonic())
        self._taken |= {name: taken for name, taken in done.items() if taken}
        return len(done)

    def _snapshots_of(self, names: list[str], asked: float) -> dict[str, tuple[SpaceMeta, Snapshot] | None]:
        """As many as one slice of time allows."""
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
            # The mark is what makes the next owner resume a refold.
            version = None if meta.refolding else meta.version
            self._unrecorded[meta.name] = PublishedOutbox(meta.name, self._relayed[meta.name], version)

    async def _record(self) -> None:
        settled, reject_ids = list(self._unrecorded.values()), set(self._reject_ids)
        if settled or reject_ids:
            await self._thread.run(self._store.mark_published, settled, reject_ids)
        self._reject_ids -= reject_ids
        for each in settled:
            if self._unrecorded[each.space] is each:
                del self._unrecorded[each.space]
