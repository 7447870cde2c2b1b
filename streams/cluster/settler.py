"""After a space's signals are out: write its snapshot, then record both in the store."""

import asyncio
import time
from collections.abc import Callable, Collection, Mapping
from itertools import islice

from redis import RedisError

from nucleate.graph.context import snapshot_of
from nucleate.graph.head import Head
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import Settled
from nucleate.schemas import Snapshot
from nucleate.streams.cache import SpaceCache
from nucleate.streams.cluster import metrics
from nucleate.streams.cluster.patience import Patience
from nucleate.streams.cluster.snapshots import Snapshots, blank_snapshot
from nucleate.streams.cluster.store_thread import StoreThread

ROUND_SECONDS = 0.1
"""The pause between rounds, and so the least time between two snapshots of a space."""

SLICE_SECONDS = 0.02
"""How long the fold may be kept from the store's thread."""

LONGEST_SLICE_SECONDS = 1.0
"""While the store is slow and there is no backlog, a slice may last as long as it waited for its turn."""

SLICE_SPACES = 500


class Settler:
    """A changed space is first owed a snapshot, then has one taken, which waits for its signals."""

    def __init__(
        self,
        store: Store,
        cache: SpaceCache,
        thread: StoreThread,
        snapshots: Snapshots,
        owns: Callable[[str], bool],
        backlogged: Callable[[], bool],
    ) -> None:
        self._backlogged = backlogged
        self._store, self._cache, self._thread, self._snapshots, self._owns = (
            store,
            cache,
            thread,
            snapshots,
            owns,
        )
        self._relayed: dict[str, int] = {}
        self._owed: set[str] = set()
        self._taking: list[str] = []
        self._taken: dict[str, tuple[Head, Snapshot]] = {}
        self._unrecorded: dict[str, Settled] = {}
        self._reject_ids: set[str] = set()
        self._news = asyncio.Event()
        self._store_patience = Patience("Recording what was relayed")
        self._redis_patience = Patience("Writing snapshots")
        metrics.SNAPSHOTS_OWED.set_function(lambda: len(self._owed.union(self._taking, self._taken)))

    @property
    def idle(self) -> bool:
        """Whether nothing is left that can be done now. Without Redis, spaces stay marked for later."""
        snapshots_due = (self._owed or self._taking or self._taken) and not self._redis_patience.failing
        return not (self._unrecorded or self._reject_ids or snapshots_due)

    def relayed(self, seqs: Mapping[str, int], reject_ids: Collection[str]) -> None:
        for space, seq in seqs.items():
            self._relayed[space] = max(seq, self._relayed.get(space, 0))
            self._unrecorded[space] = Settled(space, self._relayed[space], None)
        self._owed.update(seqs)
        self._reject_ids.update(reject_ids)
        self._news.set()

    async def run(self) -> None:
        while True:
            if not (self._relayed or self._reject_ids):
                self._news.clear()
                await self._news.wait()
            await self._store_patience.insist(self._round)
            await asyncio.sleep(ROUND_SECONDS)

    async def _round(self) -> None:
        # The new owner of a space finds it marked.
        self._owed = set(filter(self._owns, self._owed))
        self._taken = {space: taken for space, taken in self._taken.items() if self._owns(space)}
        left = self._owed - self._taken.keys()
        while True:
            if left and not (self._taken and self._redis_patience.failing):
                left -= await self._take(list(islice(left, SLICE_SPACES)))
            await self._publish()
            await self._record()
            if not left or self._redis_patience.failing:
                break
        pending = self._owed | self._taken.keys() | self._unrecorded.keys()
        self._relayed = {space: self._relayed[space] for space in pending}

    async def _take(self, names: list[str]) -> set[str]:
        # They are struck off first, so that a change during the wait is owed a snapshot of its own.
        self._owed.difference_update(names)
        self._taking = names
        done: dict[str, tuple[Head, Snapshot] | None] = {}
        try:
            done = await self._thread.run(self._snapshots_of, names, time.monotonic())
        finally:
            self._taking = []
            self._owed.update(name for name in names if name not in done)
        self._taken |= {name: taken for name, taken in done.items() if taken}
        return set(done)

    def _snapshots_of(self, names: list[str], asked: float) -> dict[str, tuple[Head, Snapshot] | None]:
        """As many as one slice of time allows. A space in mid-refold keeps its last whole snapshot,
        unless that may hold words which are being removed.
        """
        waited = 0 if self._backlogged() else min(time.monotonic() - asked, LONGEST_SLICE_SECONDS)
        deadline = time.monotonic() + max(SLICE_SECONDS, waited)
        done: dict[str, tuple[Head, Snapshot] | None] = {}
        for name in names:
            space = self._cache.get([name])[name]
            head = space.head.model_copy()
            if head.refolding:
                done[name] = (head, blank_snapshot(head)) if head.purging else None
            else:
                done[name] = (head, snapshot_of(space))
            if time.monotonic() > deadline:
                break
        return done

    async def _publish(self) -> None:
        ready = [
            (head, snapshot)
            for head, snapshot in self._taken.values()
            if self._relayed[head.name] >= head.seq
        ]
        if not ready:
            return
        try:
            await asyncio.to_thread(self._snapshots.put, [snapshot for _, snapshot in ready])
        except RedisError as error:
            await self._redis_patience.failed(error)
            return
        self._redis_patience.succeeded()
        for head, _ in ready:
            del self._taken[head.name]
            # The mark is what makes the next owner resume a refold.
            version = None if head.refolding else head.version
            self._unrecorded[head.name] = Settled(head.name, self._relayed[head.name], version)

    async def _record(self) -> None:
        settled, reject_ids = list(self._unrecorded.values()), set(self._reject_ids)
        if settled or reject_ids:
            await self._thread.run(self._store.settle, settled, reject_ids)
        self._reject_ids -= reject_ids
        for each in settled:
            if self._unrecorded[each.space] is each:
                del self._unrecorded[each.space]
