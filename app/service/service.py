"""One memory, open to many callers at once."""

import asyncio
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Literal, TypeVar

from nucleate import wiring
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.store.errors import StoreUnavailableError
from nucleate.service.contexts import ContextCache, version_of
from nucleate.service.feed import SignalFeed
from nucleate.service.pools import Pool, PooledConnection
from nucleate.settings import Settings

T = TypeVar("T")
PoolName = Literal["write", "send", "read", "search", "model", "dashboard"]

CLUSTER_WRITERS = 16
CLUSTER_SENDERS = 4
READERS = 2
SEARCHERS = 3
MODEL_CALLERS = 4


class Service:
    """Each kind of work has a pool of its own, so that a waiting publish or a long recall delays no read."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.shared_resources = settings, wiring.SharedResources(settings)
        self._opened: list[Pool] = []
        cluster = wiring.is_cluster(settings)
        # Embedded writers would only take turns, and find each other's caches stale.
        writers = self.pool("write", CLUSTER_WRITERS if cluster else 1, writer=True)
        self.pools: dict[PoolName, Pool] = {
            "write": writers,
            "send": self.pool("send", CLUSTER_SENDERS) if cluster else writers,
            "read": self.pool("read", READERS),
            "search": self.pool("search", SEARCHERS),
            "model": self.pool("model", MODEL_CALLERS),
            "dashboard": self.pool("dashboard"),  # one thread, so that a large space is loaded once
        }
        snapshot_pool, store_pool = self.pool("snapshot"), self.pool("context", READERS)
        self.contexts = ContextCache(snapshot_pool, store_pool, self.shared_resources.budget, cluster=cluster)
        self.feed = SignalFeed(self.pool("feed", READERS), self.contexts)
        self.stopping = False

    def pool(self, name: str, size: int = 1, *, writer: bool = False) -> Pool:
        """Open a pool, which is closed with the service. A background task that blocks opens its own."""
        self._opened.append(Pool(name, size, self.shared_resources, writer=writer))
        return self._opened[-1]

    async def write(
        self, spaces: Collection[str], work: Callable[[PooledConnection], T], pool: PoolName = "write"
    ) -> T:
        """Run a change to these spaces. The next read of their context sees it, and subscribers are told."""

        def write_and_read_metas(connection: PooledConnection) -> tuple[T, list[SpaceMeta]]:
            result = work(connection)
            with suppress(StoreUnavailableError):
                return result, connection.backend.store.metas(spaces)
            return result, []

        result, metas = await self.pools[pool].run(write_and_read_metas)
        for meta in metas:
            self.contexts.require(meta.name, version_of(meta))
        self.feed.notify()
        return result

    def stop(self) -> None:
        """End the streams, which would otherwise keep a server from shutting down."""
        self.stopping = True
        self.feed.wake_all()

    async def close(self) -> None:
        await asyncio.gather(*(asyncio.to_thread(pool.close) for pool in self._opened))
