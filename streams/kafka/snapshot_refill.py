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
    """For each partition, the store records the life of Redis in which all its snapshots were last there."""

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
            await asyncio.sleep(ROUND_SECONDS)

    async def _round(self) -> None:
        life = await asyncio.to_thread(self._snapshots.life)
        own = {
            partition
            for partition in self._partitions()
            if partition.rpartition(":")[0] == self._router.topic
        }
        for partition in own:
            if self._filled.get(partition) != life:
                self._filled[partition] = await self._thread.run(self._store.fact, _fact(partition))
        if not (partitions := {partition for partition in own if self._filled[partition] != life}):
            return
        metas = await self._thread.run(self._store.metas)
        wanted = {each.name: (each.generation, each.folded) for each in metas}
        left = [name for name in wanted if self._router.partition_of(name) in partitions]
        while left:
            if not partitions <= set(self._partitions()) or life != await asyncio.to_thread(
                self._snapshots.life
            ):
                return
            held = await asyncio.to_thread(self._snapshots.versions, names := left[:SLICE_SPACES])
            if missing := [name for name in names if held.get(name, (-1, 0)) < wanted[name]]:
                self._publisher.relayed(await self._thread.run(self._settled, missing, partitions), [])
                await asyncio.sleep(ROUND_SECONDS)
            left = left[SLICE_SPACES:] + missing
        for partition in partitions:
            await self._thread.run(self._store.record, _fact(partition), life, replace=True)

    def _settled(self, names: list[str], partitions: Collection[str]) -> dict[str, int]:
        """A space that is still marked may have signals on their way, and gets its snapshot after them."""
        metas = self._store.metas(names)
        marked = {each.space for each in self._store.pending_outbox(partitions)[0]}
        return {meta.name: meta.seq for meta in metas if meta.name not in marked}


def _fact(partition: str) -> str:
    return f"refilled:{partition}"
