"""Loaded spaces, and the one limit on memory that all of a process's caches share."""

import gc
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from threading import Lock
from typing import Any, Generic, TypeVar

from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.node import EdgeKey
from nucleate.graph.core.pipeline import fold
from nucleate.graph.core.space import Space
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import SpaceRows
from nucleate.language.embedding.encoder import Encoder
from nucleate.streams.core.codec import event_from, node_from

T = TypeVar("T")

MIB = 1024 * 1024
DEFAULT_BYTES = 512 * MIB

SPACE_BYTES = 50_000
NODE_BYTES = 6_000
EVENT_BYTES = 2_000
EVENT_COPIES = 3
CATCH_UP_EVENTS = 200
LOADED_AT_ONCE = 100
"""How many spaces one query loads. Its whole answer is in memory at once."""


class MemoryBudget:
    """One limit for several caches. It orders all their entries, least recently used first."""

    def __init__(self, limit_bytes: int = DEFAULT_BYTES) -> None:
        self.limit_bytes = limit_bytes
        self.used_bytes = 0
        self.sizes: OrderedDict[tuple[LruCache[Any], str], int] = OrderedDict()
        self.lock = Lock()

    def surplus(self) -> list[tuple["LruCache[Any]", str]]:
        """What to evict. Each cache keeps its latest, or a space and its index could evict each other."""
        over, found = self.used_bytes - self.limit_bytes, []
        for (cache, name), size in self.sizes.items():
            if over <= 0:
                break
            if name != cache.latest:
                found.append((cache, name))
                over -= size
        return found


class LruCache(Generic[T]):
    """Holds one value for each space, by the space's name.

    Another cache's thread may evict from it at any time. Whoever has got a value can go on using it.
    """

    def __init__(self, budget: MemoryBudget) -> None:
        self._budget = budget
        self._kept: dict[str, T] = {}
        self.latest: str | None = None

    def __contains__(self, name: str) -> bool:
        return name in self._kept

    def get(self, name: str) -> T | None:
        """The value, if it is cached. It then counts as just used."""
        with self._budget.lock:
            if name in self._kept:
                self._budget.sizes.move_to_end((self, name))
                self.latest = name
            return self._kept.get(name)

    def put(self, name: str, value: T, size_bytes: int) -> None:
        budget = self._budget
        with budget.lock:
            self._remove(name)
            self._kept[name], self.latest = value, name
            budget.sizes[self, name] = size_bytes
            budget.used_bytes += size_bytes
            for cache, evicted in budget.surplus():
                cache._remove(evicted)

    def drop(self, names: Iterable[str] | None = None) -> None:
        """Remove the values of these spaces, or all values."""
        with self._budget.lock:
            for name in list(self._kept if names is None else names):
                self._remove(name)

    def _remove(self, name: str) -> None:
        self._kept.pop(name, None)
        self._budget.used_bytes -= self._budget.sizes.pop((self, name), 0)


@contextmanager
def gc_paused() -> Iterator[None]:
    """A load or a batch makes many objects and no cycles, and a full collection walks every loaded space."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class SpaceCache:
    """Loaded spaces, which may be stale. A writer learns that from the fence; a reader calls `current`."""

    def __init__(self, store: Store, budget: MemoryBudget | None = None) -> None:
        self._store = store
        self.budget = budget or MemoryBudget()
        """Caches of data derived from these spaces share this budget."""

        self._spaces = LruCache[Space](self.budget)
        self.encoder: Callable[[], Encoder] | None = None
        """The default encoder of `current`, with which a reader folds new events instead of reloading."""

    def get(self, names: Collection[str]) -> dict[str, Space]:
        """These spaces; one that the store does not know is empty."""
        cached = {name: space for name in names if (space := self._spaces.get(name))}
        missing = [name for name in names if name not in cached]
        loaded = self._load(missing) if missing else {}
        spaces = {name: loaded.get(name) or Space(SpaceMeta(name=name)) for name in missing} | cached
        self.keep(spaces.values())
        return spaces

    def current(self, name: str, encoder: Encoder | None = None) -> Space:
        """A space as the store has it now. With the encoder, one a little behind is not loaded again."""
        if space := self._spaces.get(name):
            meta = next(iter(self._store.metas([name])), None) or SpaceMeta(name=name)
            if meta.version == space.meta.version:
                return space
            self.drop([name])
            encoder = encoder or (self.encoder() if self.encoder else None)
            if encoder and self._caught_up(space, meta, encoder):
                self.keep([space])
                return space
        return self.get([name])[name]

    def _caught_up(self, space: Space, meta: SpaceMeta, encoder: Encoder) -> bool:
        """The same log gives the same memory, so a reader can fold what is new by itself."""
        before = space.meta
        if (meta.generation, meta.encoder) != (before.generation, encoder.fingerprint):
            return False
        if before.refolding or meta.refolding or meta.folded - before.folded > CATCH_UP_EVENTS:
            return False
        for row in self._store.events(meta.name, before.folded, meta.folded):
            fold(space, event_from(row), encoder)
        space.meta = meta
        return True

    def keep(self, spaces: Iterable[Space]) -> None:
        """Cache these as just used, at their new sizes. The last one stays, however large it is."""
        for space in spaces:
            # An empty space has no version to fence, so it could go stale unnoticed.
            if space.meta.position:
                self._spaces.put(space.meta.name, space, _bytes_of(space))
            else:
                self.drop([space.meta.name])

    def drop(self, names: Iterable[str] | None = None) -> None:
        """Forget these spaces, or all."""
        self._spaces.drop(names)

    @gc_paused()
    def _load(self, names: Sequence[str]) -> dict[str, Space]:
        return {
            rows.meta.name: _space_from(rows)
            for start in range(0, len(names), LOADED_AT_ONCE)
            for rows in self._store.spaces(names[start : start + LOADED_AT_ONCE])
        }


def _space_from(rows: SpaceRows) -> Space:
    weights = [(EdgeKey(edge.source, edge.type, edge.target), edge.weight) for edge in rows.edges]
    return Space(rows.meta, map(node_from, rows.nodes), weights, map(event_from, rows.recent))


def _bytes_of(space: Space) -> int:
    """An estimate, on the high side, with every index built."""
    recent = sum([EVENT_BYTES + EVENT_COPIES * len(logged.body) for logged in space.recent])
    return SPACE_BYTES + NODE_BYTES * len(space.nodes) + recent
