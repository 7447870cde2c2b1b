"""The context window, ready to send. On a cluster it comes from Redis, and Neo4j is not asked."""

import asyncio
import time
from contextlib import suppress
from functools import partial
from hashlib import blake2b
from typing import NamedTuple

from redis import RedisError

from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.curation.retention import expired
from nucleate.schemas import Snapshot
from nucleate.service.pools import Pool, PooledConnection
from nucleate.streams.core.cache import LruCache, MemoryBudget

OWED_SPACES = 1000
SERVED_BYTES = 1000
"""What keeping a context costs beside its body."""

CATCH_UP_SECONDS = 0.5
POLL_SECONDS = 0.01
TRUSTED_SECONDS = 0.025
"""How long Redis's word on a version stands. Redis itself trails the store by longer."""

Version = tuple[int, int]
"""A snapshot's generation and position."""


class Served(NamedTuple):
    version: Version
    etag: str
    body: bytes


def version_of(meta: SpaceMeta) -> Version:
    return meta.generation, meta.folded


def versions(connection: PooledConnection, spaces: list[str]) -> dict[str, Version]:
    """Of the snapshots that are ready. One at position 0 is blank, and only stands in during a purge."""
    if snapshots := connection.backend.snapshots:
        return {space: version for space, version in snapshots.versions(spaces).items() if version[1]}
    metas = connection.backend.store.metas(spaces)
    return {
        meta.name: version_of(meta) for meta in metas if not (meta.refolding or expired(meta, time.time()))
    }


class Contexts:
    """A read checks the snapshot's version, and only then trusts the copy that is kept here."""

    def __init__(self, quick: Pool, slow: Pool, budget: MemoryBudget, *, cluster: bool) -> None:
        self._quick, self._slow = quick, slow
        self._trusted = TRUSTED_SECONDS if cluster else 0
        self._kept = LruCache[tuple[Served, float]](budget)
        """Each with the time until which it needs no check."""

        self._owed: dict[str, Version] = {}
        self._asked: list[tuple[str, asyncio.Future[Version | None]]] = []
        self._asking: asyncio.Task[None] | None = None

    def owe(self, space: str, version: Version) -> None:
        """A caller has been told of this version, so no later read may be older."""
        self._owed[space] = max(version, self._owed.pop(space, (0, 0)))
        if len(self._owed) > OWED_SPACES:
            del self._owed[next(iter(self._owed))]
        if (kept := self._kept.get(space)) and kept[0].version < version:
            self._kept.drop([space])

    async def read(self, space: str, *, fresh: bool = False) -> Served:
        """With `fresh`, it has all that the store has, whoever wrote it."""
        now, (served, until) = time.monotonic(), self._kept.get(space) or (None, 0.0)
        if served and not fresh and now < until and served.version >= self._owed.get(space, (0, 0)):
            return served
        version = None if fresh else await self._ready(space)
        if not (served and served.version == version):
            served = await self._quick.run(partial(_from_redis, space=space)) if version else None
            served = served or await self._slow.run(lambda connection: _served(connection.context(space)))
        self._kept.put(space, (served, now + self._trusted), SERVED_BYTES + len(served.body))
        return served

    async def _ready(self, space: str) -> Version | None:
        owed, deadline = self._owed.get(space, (0, 0)), time.monotonic() + CATCH_UP_SECONDS
        while (version := await self._version(space)) and version < owed:
            if time.monotonic() > deadline:
                return None
            await asyncio.sleep(POLL_SECONDS)
        return version

    def _version(self, space: str) -> asyncio.Future[Version | None]:
        """Callers share the next round trip, and never one that began before they asked."""
        answer: asyncio.Future[Version | None] = asyncio.get_running_loop().create_future()
        self._asked.append((space, answer))
        if self._asking is None or self._asking.done():
            self._asking = asyncio.create_task(self._ask())
        return answer

    async def _ask(self) -> None:
        while self._asked:
            asked, self._asked = self._asked, []
            found: dict[str, Version] = {}
            # The read then goes to the store, which says what is wrong.
            with suppress(Exception):
                found = await self._quick.run(partial(versions, spaces=list({space for space, _ in asked})))
            for space, answer in asked:
                if not answer.done():
                    answer.set_result(found.get(space))


def _from_redis(connection: PooledConnection, space: str) -> Served | None:
    with suppress(RedisError):
        if (
            connection.backend.snapshots
            and (snapshot := connection.backend.snapshots.get(space))
            and snapshot.position
        ):
            return _served(snapshot)
    return None


def _served(snapshot: Snapshot) -> Served:
    body = snapshot.model_dump_json().encode()
    etag = f'"{blake2b(body, digest_size=12).hexdigest()}"'
    return Served((snapshot.generation, snapshot.position), etag, body)
