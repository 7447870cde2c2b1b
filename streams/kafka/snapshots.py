"""Snapshots in Redis, which is only a cache: the store can always make them again."""

import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files
from typing import cast

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.store.base import Store
from nucleate.graph.store.errors import StoreError
from nucleate.schemas import Snapshot
from nucleate.streams.kafka.address import ClusterError

SOCKET_SECONDS = 2
CATCH_UP_SECONDS = 0.5
POLL_SECONDS = 0.02


def blank_snapshot(meta: SpaceMeta) -> Snapshot:
    """An empty snapshot, which replaces any of an earlier generation, and yields to any of this one."""
    return Snapshot(space=meta.name, generation=meta.generation)


def connect(url: str, password: str | None, seconds: float = SOCKET_SECONDS) -> Redis:
    try:
        return Redis.from_url(
            url,
            password=password,
            retry=Retry(NoBackoff(), 1),
            socket_timeout=seconds,
            socket_connect_timeout=seconds,
        )
    except ValueError:
        raise ClusterError("NUCLEATE_REDIS is not a URL such as redis://localhost:6379.") from None


class Snapshots:
    def __init__(self, url: str, password: str | None, prefix: str, store: Store) -> None:
        self._redis = connect(url, password)
        self._put = self._redis.register_script(
            files(__package__).joinpath("put_snapshot.lua").read_text("utf-8")
        )
        self._prefix, self._store = prefix, store
        # Versions count from zero again in a new store, so those of another say nothing.
        self.store_id = store.fact("id") or store.record("id", secrets.token_hex(8))

    def close(self) -> None:
        self._redis.close()

    def _key(self, space: str) -> str:
        return f"{self._prefix}:snapshot:{space}"

    def put(self, snapshots: Sequence[Snapshot]) -> None:
        """Write those that are newer than what Redis has, and announce them."""
        with self._redis.pipeline(transaction=False) as pipeline:
            for each in snapshots:
                notice = each.model_dump_json(include={"space", "generation", "position"})
                version = [self.store_id, each.generation, each.position]
                body = self._store.encrypt(each.space, "snapshot", each.model_dump_json().encode())
                arguments = [*version, body, f"{self._prefix}:snapshots", notice]
                self._put([self._key(each.space)], arguments, pipeline)  # type: ignore[arg-type]
            pipeline.execute()

    def retire(self, meta: SpaceMeta) -> None:
        """Blank an earlier generation's snapshot now. If Redis is away, the worker will when it is back."""
        with suppress(RedisError):
            self.put([blank_snapshot(meta)])

    def get(self, space: str) -> Snapshot | None:
        store, body = cast("list[bytes | None]", self._redis.hmget(self._key(space), ["store", "body"]))
        if body and store == self.store_id.encode():
            # A snapshot that does not decrypt counts as missing: the store can make it again.
            with suppress(StoreError):
                return Snapshot.model_validate_json(self._store.decrypt(space, "snapshot", body))
        return None

    def reach(self) -> None:
        """Raise unless Redis answers."""
        self._redis.ping()

    def instance_id(self) -> str:
        """An id that changes whenever Redis is flushed or restarted, or the store is another one."""
        key = f"{self._prefix}:life"
        with self._redis.pipeline(transaction=False) as pipeline:
            pipeline.set(key, secrets.token_hex(8), nx=True)
            pipeline.get(key)
            pipeline.info("server")
            _, token, about = pipeline.execute(raise_on_error=False)
        if isinstance(token, RedisError):
            raise token
        # A user who may not ask for INFO notices only a flush.
        return f"{self.store_id} {token!r} {about.get('run_id') if isinstance(about, dict) else ''}"

    def versions(self, spaces: Sequence[str]) -> dict[str, tuple[int, int]]:
        """The generation and position of each snapshot that Redis has. If Redis is away, it has none."""
        fields = ["store", "generation", "position"]
        with suppress(RedisError), self._redis.pipeline(transaction=False) as pipeline:
            for space in spaces:
                pipeline.hmget(self._key(space), fields)
            return {
                space: (int(generation), int(position))
                for space, (store, generation, position) in zip(spaces, pipeline.execute(), strict=True)
                if store == self.store_id.encode()
            }
        return {}

    def as_new_as(self, meta: SpaceMeta) -> Snapshot | None:
        """The space's snapshot, if Redis has one as new as `meta`, or gets one within a moment."""
        deadline = time.monotonic() + CATCH_UP_SECONDS
        with suppress(RedisError):
            while (snapshot := self.get(meta.name)) and time.monotonic() < deadline:
                if (snapshot.generation, snapshot.position) >= (meta.generation, meta.folded):
                    return snapshot
                time.sleep(POLL_SECONDS)
        return None
