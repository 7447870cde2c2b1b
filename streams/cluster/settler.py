"""After a space's signals are out: write its snapshot, then record both in the store."""

import asyncio
import time
from collections.abc import Callable, Collection, Mapping

from redis import RedisError

from nucleate.graph.context import snapshot_of
from nucleate.graph.head import Head
from nucleate.graph.space import Space
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import Settled
from nucleate.schemas import Snapshot
from nucleate.streams.cache import SpaceCache
from nucleate.streams.cluster import metrics
from nucleate.streams.cluster.owed import Owed
from nucleate.streams.cluster.patience import Patience
from nucleate.streams.cluster.snapshots import Snapshots, blank_snapshot
from nucleate.streams.cluster.store_thread import StoreThread

ROUND_SECONDS = 0.1
"""The pause between rounds, and so the least time between two snapshots of a space."""

SLICE_SECONDS = 0.01
"""How long the fold may be kept from the store's thread."""

LONGEST_SLICE_SECONDS = 1.0
"""To keep up with long batches or a slow store, a slice may last as long as it waited for its turn."""

SLICE_SPACES = 500
LOADED_TOGETHER = 8


def _snapshot(space: Space) -> tuple[Head, Snapshot] | None:
    """A space in mid-refold keeps its last whole snapshot, unless that may hold words which are to go."""
    head = space.head.model_copy()
    if head.refolding:
        return (head, blank_snapshot(head)) if head.purging else None
    return head, snapshot_of(space)


class Settler:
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
        self._owed = Owed(backlogged)
        self._taking: list[str] = []
        self._taken: dict[str, tuple[Head, Snapshot]] = {}
        self._unrecorded: dict[str, Settled] = {}
        self._reject_ids: set[str] = set()
        self._news = asyncio.Event()
        self._store_patience = Patience("Recording what was relayed")
        self._redis_patience = Patience("Writing snapshots")
        metrics.SNAPSHOTS_OWED.set_function(lambda: len({*self._owed.debts, *self._taking, *self._taken}))

    @property
    def idle(self) -> bool:
        """Whether nothing is left that can be done now. Without Redis, spaces stay marked for later."""
        snapshots_due = (self._owed.debts or self._taking or self._taken) and not self._redis_patience.failing
        return not (self._unrecorded or self._reject_ids or snapshots_due)

    def relayed(self, seqs: Mapping[str, int], reject_ids: Collection[str]) -> None:
        for space, seq in seqs.items():
            self._relayed[space] = max(seq, self._relayed.get(space, 0))
            self._unrecorded[space] = Settled(space, self._relayed[space], None)
        self._owed.add(seqs, time.monotonic())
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
        self._owed.strike([space for space in self._owed.debts if not self._owns(space)])
        self._taken = {space: taken for space, taken in self._taken.items() if self._owns(space)}
        left = [space for space in self._owed.due(time.monotonic()) if space not in self._taken]
        while True:
            if left and not (self._taken and self._redis_patience.failing):
                del left[: await self._take(left[:SLICE_SPACES])]
            await self._publish()
            await self._record()
            if not left or self._redis_patience.failing:
                break
        pending = {*self._owed.debts, *self._taken, *self._unrecorded}
        self._relayed = {space: self._relayed[space] for space in pending}

    async def _take(self, names: list[str]) -> int:
        """Return how many of them, from the first on, have been seen to."""
        # They are struck off first, so that a change during the wait is owed a snapshot of its own.
        self._owed.strike(names)
        self._taking = names
        done: dict[str, tuple[Head, Snapshot] | None] = {}
        try:
            done = await self._thread.run(self._snapshots_of, names, time.monotonic())
        finally:
            self._taking = []
            self._owed.add(names[len(done) :], time.monotonic())
        self._taken |= {name: taken for name, taken in done.items() if taken}
        return len(done)

    def _snapshots_of(self, names: list[str], asked: float) -> dict[str, tuple[Head, Snapshot] | None]:
        """As many as one slice of time allows."""
        now = time.monotonic()
        deadline = now + max(SLICE_SECONDS, min(now - asked, LONGEST_SLICE_SECONDS))
        done: dict[str, tuple[Head, Snapshot] | None] = {}
        for start in range(0, len(names), LOADED_TOGETHER):
            spaces = self._cache.get(together := names[start : start + LOADED_TOGETHER])
            for name in together:
                done[name] = _snapshot(spaces[name])
                if time.monotonic() > deadline:
                    return done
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
