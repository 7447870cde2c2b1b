"""Following spaces for any number of readers. Each pulls from the store at its own pace; nothing queues."""

import asyncio
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import NamedTuple

from nucleate.graph.store.rows import SignalRow
from nucleate.operations.base import forget_expired
from nucleate.schemas.backoff import RetryGuard
from nucleate.service.contexts import Contexts, Version, version_of, versions
from nucleate.service.pools import Pool, PooledConnection

POLL_SECONDS = 0.02
EAGER_POLL_SECONDS = 0.004
EAGER_SECONDS = 0.1
"""For this long after a write, a worker is likely to be folding it."""

LONGEST_REST_SECONDS = 1
REST_FACTOR = 2
"""Polling rests this many times as long as it took, so that it never keeps the store busy."""

PAGE_SIGNALS = 100


class SpaceVersion(NamedTuple):
    """A space's latest signal, and its latest snapshot."""

    seq: int = 0
    snapshot: Version = (0, 0)


class Subscription:
    """One follower's view of one space."""

    def __init__(self, standing: SpaceVersion) -> None:
        self.standing = standing
        self.woken = asyncio.Event()

    async def wait(self, seconds: float) -> None:
        """Until the standing has changed since the last call, or the time is up."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.woken.wait()
        self.woken.clear()


class SignalFeed:
    """One query a round, however many read, and none while nobody does."""

    def __init__(self, pool: Pool, contexts: Contexts) -> None:
        self._pool, self._contexts = pool, contexts
        self._readers: dict[str, set[Subscription]] = {}
        self._pages: dict[tuple[str, int, int], asyncio.Task[list[SignalRow]]] = {}
        self._poked = asyncio.Event()
        self._eager_until = 0.0

    @property
    def readers(self) -> int:
        return sum(map(len, self._readers.values()))

    async def standing(self, space: str) -> SpaceVersion:
        await self._pool.run(lambda connection: forget_expired(connection.backend, space, time.time()))
        return (await self._pool.run(partial(_standings, spaces=[space])))[space]

    @contextmanager
    def following(self, space: str, standing: SpaceVersion) -> Iterator[Subscription]:
        reader = Subscription(standing)
        self._readers.setdefault(space, set()).add(reader)
        self.poke()
        try:
            yield reader
        finally:
            self._readers[space].remove(reader)
            if not self._readers[space]:
                del self._readers[space]

    async def page(self, space: str, after: int, seq: int) -> list[SignalRow]:
        """The next signals, in a space that has reached `seq`. Readers at the same place share the query."""
        key = (space, after, seq)
        if key not in self._pages:
            query = self._pool.run(
                lambda connection: connection.backend.store.signals(space, after, PAGE_SIGNALS)
            )
            self._pages[key] = asyncio.create_task(query)
            self._pages[key].add_done_callback(lambda _: self._pages.pop(key))
        return await asyncio.shield(self._pages[key])

    def poke(self) -> None:
        """Look now: something was written."""
        self._poked.set()

    def expect(self, spaces: Collection[str]) -> None:
        """Look often for a while: something was sent, and may not be folded yet."""
        if not self._readers.keys().isdisjoint(spaces):
            self._eager_until = time.monotonic() + EAGER_SECONDS
            self.poke()

    def wake_all(self) -> None:
        for readers in self._readers.values():
            for reader in readers:
                reader.woken.set()

    async def run(self) -> None:
        guard = RetryGuard("Following signals")
        while True:
            self._poked.clear()
            began = time.monotonic()
            if self._readers:
                async with guard:
                    await self._look()
            least = EAGER_POLL_SECONDS if began < self._eager_until else POLL_SECONDS
            rest = min(LONGEST_REST_SECONDS, max(least, REST_FACTOR * (time.monotonic() - began)))
            with suppress(TimeoutError):
                async with asyncio.timeout(rest if self._readers else None):
                    await self._poked.wait()

    async def _look(self) -> None:
        readers = {space: list(each) for space, each in self._readers.items()}
        for space, standing in (await self._pool.run(partial(_standings, spaces=list(readers)))).items():
            for reader in readers[space]:
                if reader.standing != standing:
                    self._contexts.owe(space, standing.snapshot)
                    reader.standing = standing
                    reader.woken.set()


def _standings(connection: PooledConnection, spaces: list[str]) -> dict[str, SpaceVersion]:
    """Redis trails the store, and a snapshot has changed only once a read would show it."""
    metas = connection.backend.store.metas(spaces)
    ready = versions(connection, spaces) if connection.backend.snapshots else {}
    found = dict.fromkeys(spaces, SpaceVersion())
    for meta in metas:
        in_store = (meta.generation, 0) if meta.refolding else version_of(meta)
        found[meta.name] = SpaceVersion(meta.seq, ready.get(meta.name, in_store))
    return found
