"""Putting back the snapshots that Redis has lost, also of spaces that get no new event."""

import asyncio
from collections.abc import Callable, Collection

from nucleate.graph.store.base import Store
from nucleate.streams.kafka.retries import retry_guard
from nucleate.streams.kafka.routing import Router
from nucleate.streams.kafka.snapshot_publisher import SnapshotPublisher
from nucleate.streams.kafka.snapshots import Snapshots
from nucleate.streams.kafka.store_thread import StoreThread

ROUND_SECONDS = 1
SLICE_SPACES = 1000


class Refiller:
    """For each lane, the store records the life of Redis in which all its snapshots were last there."""

    def __init__(
        self,
        store: Store,
        thread: StoreThread,
        snapshots: Snapshots,
        settler: SnapshotPublisher,
        router: Router,
        lanes: Callable[[], Collection[str]],
    ) -> None:
        self._store, self._thread, self._snapshots, self._settler = store, thread, snapshots, settler
        self._router, self._lanes = router, lanes
        self._filled: dict[str, str | None] = {}

    async def run(self) -> None:
        guard = retry_guard("Refilling snapshots")
        while True:
            await guard.retry(self._round)
            await asyncio.sleep(ROUND_SECONDS)

    async def _round(self) -> None:
        life = await asyncio.to_thread(self._snapshots.life)
        own = {lane for lane in self._lanes() if lane.rpartition(":")[0] == self._router.topic}
        for lane in own:
            if self._filled.get(lane) != life:
                self._filled[lane] = await self._thread.run(self._store.fact, _fact(lane))
        if not (lanes := {lane for lane in own if self._filled[lane] != life}):
            return
        metas = await self._thread.run(self._store.metas)
        wanted = {each.name: (each.generation, each.folded) for each in metas}
        left = [name for name in wanted if self._router.lane_of(name) in lanes]
        while left:
            if not lanes <= set(self._lanes()) or life != await asyncio.to_thread(self._snapshots.life):
                return
            held = await asyncio.to_thread(self._snapshots.versions, names := left[:SLICE_SPACES])
            if missing := [name for name in names if held.get(name, (-1, 0)) < wanted[name]]:
                self._settler.relayed(await self._thread.run(self._settled, missing, lanes), [])
                await asyncio.sleep(ROUND_SECONDS)
            left = left[SLICE_SPACES:] + missing
        for lane in lanes:
            await self._thread.run(self._store.record, _fact(lane), life, replace=True)

    def _settled(self, names: list[str], lanes: Collection[str]) -> dict[str, int]:
        """A space that is still marked may have signals on their way, and gets its snapshot after them."""
        metas = self._store.metas(names)
        marked = {each.space for each in self._store.unsettled(lanes)[0]}
        return {meta.name: meta.seq for meta in metas if meta.name not in marked}


def _fact(lane: str) -> str:
    return f"refilled:{lane}"
