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

TRACKED_SPACES = 1000
ENTRY_BYTES = 1000
"""What a cache entry costs beside its body."""

CATCH_UP_SECONDS = 0.5
POLL_SECONDS = 0.01
TRUSTED_SECONDS = 0.025
"""How long a version read from Redis is taken to be current. Redis trails the store by longer."""

Version = tuple[int, int]
"""A snapshot's generation and position."""


class EncodedSnapshot(NamedTuple):
    version: Version
    etag: str
    body: bytes


def version_of(meta: SpaceMeta) -> Version:
    return meta.generation, meta.folded


def versions(connection: PooledConnection, spaces: list[str]) -> dict[str, Version]:
    """The versions of the snapshots that are ready. One at position 0 is a placeholder during a purge."""
    if snapshots := connection.backend.snapshots:
        return {space: version for space, version in snapshots.versions(spaces).items() if version[1]}
    metas = connection.backend.store.metas(spaces)
    return {
        meta.name: version_of(meta) for meta in metas if not (meta.refolding or expired(meta, time.time()))
    }


class ContextCache:
    """A read checks the snapshot's version, and only then trusts the copy that is kept here."""

    def __init__(self, snapshot_pool: Pool, store_pool: Pool, budget: MemoryBudget, *, cluster: bool) -> None:
        self._snapshot_pool, self._store_pool = snapshot_pool, store_pool
        self._trusted = TRUSTED_SECONDS if cluster else 0
        self._cached = LruCache[tuple[EncodedSnapshot, float]](budget)
        """Each with the time until which it needs no check."""

        self._required: dict[str, Version] = {}
        self._waiting: list[tuple[str, asyncio.Future[Version | None]]] = []
        self._query: asyncio.Task[None] | None = None

    def require(self, space: str, version: Version) -> None:
        """Make later reads wait for this version, because a caller has been told of it."""
        self._required[space] = max(version, self._required.pop(space, (0, 0)))
        if len(self._required) > TRACKED_SPACES:
            del self._required[next(iter(self._required))]
        if (cached := self._cached.get(space)) and cached[0].version < version:
            self._cached.drop([space])

    async def read(self, space: str, *, fresh: bool = False) -> EncodedSnapshot:
        """The space's snapshot. With `fresh` it reflects every stored event, whoever wrote it."""
        now, (encoded, until) = time.monotonic(), self._cached.get(space) or (None, 0.0)
        if encoded and not fresh and now < until and encoded.version >= self._required.get(space, (0, 0)):
            return encoded
        version = None if fresh else await self._ready(space)
        if not (encoded and encoded.version == version):
            encoded = await self._snapshot_pool.run(partial(_from_redis, space=space)) if version else None
            encoded = encoded or await self._store_pool.run(
                lambda connection: _encode(connection.context(space))
            )
        self._cached.put(space, (encoded, now + self._trusted), ENTRY_BYTES + len(encoded.body))
        return encoded

    async def _ready(self, space: str) -> Version | None:
        required, deadline = self._required.get(space, (0, 0)), time.monotonic() + CATCH_UP_SECONDS
        while (version := await self._version(space)) and version < required:
            if time.monotonic() > deadline:
                return None
            await asyncio.sleep(POLL_SECONDS)
        return version

    def _version(self, space: str) -> asyncio.Future[Version | None]:
        """Callers share the next round trip, and never one that began before they asked."""
        answer: asyncio.Future[Version | None] = asyncio.get_running_loop().create_future()
        self._waiting.append((space, answer))
        if self._query is None or self._query.done():
            self._query = asyncio.create_task(self._answer_waiting())
        return answer

    async def _answer_waiting(self) -> None:
        while self._waiting:
            waiting, self._waiting = self._waiting, []
            found: dict[str, Version] = {}
            # The read then goes to the store, which says what is wrong.
            with suppress(Exception):
                found = await self._snapshot_pool.run(
                    partial(versions, spaces=list({space for space, _ in waiting}))
                )
            for space, answer in waiting:
                if not answer.done():
                    answer.set_result(found.get(space))


def _from_redis(connection: PooledConnection, space: str) -> EncodedSnapshot | None:
    with suppress(RedisError):
        if (snapshots := connection.backend.snapshots) and (found := snapshots.get(space)) and found.position:
            return _encode(found)
    return None


def _encode(snapshot: Snapshot) -> EncodedSnapshot:
    body = snapshot.model_dump_json().encode()
    etag = f'"{blake2b(body, digest_size=12).hexdigest()}"'
    return EncodedSnapshot((snapshot.generation, snapshot.position), etag, body)
