"""Following spaces for any number of readers. Each pulls from the store at its own pace; nothing queues."""

import asyncio
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import NamedTuple

from nucleate.graph.store.rows import SignalRow
from nucleate.schemas.backoff import RetryGuard
from nucleate.service.contexts import ContextCache, Version, version_of, versions
from nucleate.service.pools import Pool, PooledConnection

POLL_SECONDS = 0.02
EAGER_POLL_SECONDS = 0.004
EAGER_SECONDS = 0.1
"""For this long after a write, a worker is likely to be folding it."""

LONGEST_REST_SECONDS = 1
REST_FACTOR = 2
"""After a poll the feed waits this many times as long as the poll took, to spare the store."""

PAGE_SIGNALS = 100


class SpaceVersion(NamedTuple):
    """A space's latest signal, and its latest snapshot."""

    seq: int = 0
    snapshot: Version = (0, 0)


class Subscription:
    """The latest version of a space that one subscriber has been given."""

    def __init__(self, version: SpaceVersion) -> None:
        self.version = version
        self.woken = asyncio.Event()

    async def wait(self, seconds: float) -> None:
        """Return when the version has changed since the last call, or when the time is up."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.woken.wait()
        self.woken.clear()


class SignalFeed:
    """Polls the store with one query for all subscribers, and not at all while there are none."""

    def __init__(self, pool: Pool, contexts: ContextCache) -> None:
        self._pool, self._contexts = pool, contexts
        self._subscriptions: dict[str, set[Subscription]] = {}
        self._pages: dict[tuple[str, int, int], asyncio.Task[list[SignalRow]]] = {}
        self._notified = asyncio.Event()
        self._eager_until = 0.0

    @property
    def subscribers(self) -> int:
        return sum(map(len, self._subscriptions.values()))

    async def prepare(self, space: str) -> SpaceVersion:
        """Enforce the space's retention limit, and return the version that a subscriber starts from."""
        await self._pool.run(lambda connection: connection.backend.forget_expired(space, time.time()))
        return (await self._pool.run(partial(_versions_of, spaces=[space])))[space]

    @contextmanager
    def subscribe(self, space: str, version: SpaceVersion) -> Iterator[Subscription]:
        subscription = Subscription(version)
        self._subscriptions.setdefault(space, set()).add(subscription)
        self.notify()
        try:
            yield subscription
        finally:
            self._subscriptions[space].remove(subscription)
            if not self._subscriptions[space]:
                del self._subscriptions[space]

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

    def notify(self) -> None:
        """Poll now, because something was written."""
        self._notified.set()

    def expect(self, spaces: Collection[str]) -> None:
        """Poll often for a while, because something was sent that a worker is about to fold."""
        if not self._subscriptions.keys().isdisjoint(spaces):
            self._eager_until = time.monotonic() + EAGER_SECONDS
            self.notify()

    def wake_all(self) -> None:
        for subscribers in self._subscriptions.values():
            for subscription in subscribers:
                subscription.woken.set()

    async def run(self) -> None:
        guard = RetryGuard("Following signals")
        while True:
            self._notified.clear()
            began = time.monotonic()
            if self._subscriptions:
                async with guard:
                    await self._poll()
            least = EAGER_POLL_SECONDS if began < self._eager_until else POLL_SECONDS
            rest = min(LONGEST_REST_SECONDS, max(least, REST_FACTOR * (time.monotonic() - began)))
            with suppress(TimeoutError):
                async with asyncio.timeout(rest if self._subscriptions else None):
                    await self._notified.wait()

    async def _poll(self) -> None:
        subscribers = {space: list(each) for space, each in self._subscriptions.items()}
        for space, version in (await self._pool.run(partial(_versions_of, spaces=list(subscribers)))).items():
            for subscription in subscribers[space]:
                if subscription.version != version:
                    self._contexts.require(space, version.snapshot)
                    subscription.version = version
                    subscription.woken.set()


def _versions_of(connection: PooledConnection, spaces: list[str]) -> dict[str, SpaceVersion]:
    """Redis trails the store, and a snapshot has changed only once a read would show it."""
    metas = connection.backend.store.metas(spaces)
    ready = versions(connection, spaces) if connection.backend.snapshots else {}
    found = dict.fromkeys(spaces, SpaceVersion())
    for meta in metas:
        in_store = (meta.generation, 0) if meta.refolding else version_of(meta)
        found[meta.name] = SpaceVersion(meta.seq, ready.get(meta.name, in_store))
    return found
