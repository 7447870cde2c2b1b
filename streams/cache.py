"""Loaded spaces, least recently used first."""

import gc
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

from nucleate.graph.changes import EdgeKey
from nucleate.graph.fold import fold
from nucleate.graph.head import Head
from nucleate.graph.space import Space
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import SpaceRows
from nucleate.language.encoder import Encoder
from nucleate.streams.budget import Budget, Shelf
from nucleate.streams.codec import event_from, node_from

SPACE_BYTES = 50_000
NODE_BYTES = 6_000
EVENT_BYTES = 2_000
EVENT_COPIES = 3
CATCH_UP_EVENTS = 200
LOADED_AT_ONCE = 100
"""Spaces in one query, whose answer is in memory whole."""


def _bytes_of(space: Space) -> int:
    """An estimate, on the high side, with every index built."""
    recent = sum([EVENT_BYTES + EVENT_COPIES * len(logged.body) for logged in space.recent])
    return SPACE_BYTES + NODE_BYTES * len(space.nodes) + recent


@contextmanager
def uncollected() -> Iterator[None]:
    """A load or a batch makes many objects and no cycles, and a full collection walks every loaded space."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class SpaceCache:
    """It may be behind the store. A writer finds that out from the fence, a reader through `current`."""

    def __init__(self, store: Store, budget: Budget | None = None) -> None:
        self._store = store
        self.budget = budget or Budget()
        """Whatever is derived from these spaces and kept shares it."""

        self._spaces = Shelf[Space](self.budget)
        self.encoder: Callable[[], Encoder] | None = None
        """What `current` falls back on, so that a reader beside a busy writer need not keep reloading."""

    def held_bytes(self) -> int:
        return self.budget.held_bytes

    def get(self, names: Collection[str]) -> dict[str, Space]:
        """These spaces; one that the store does not know is empty."""
        held = {name: space for name in names if (space := self._spaces.get(name))}
        missing = [name for name in names if name not in held]
        loaded = self._load(missing) if missing else {}
        spaces = {name: loaded.get(name) or Space(Head(name=name)) for name in missing} | held
        self.keep(spaces.values())
        return spaces

    def current(self, name: str, encoder: Encoder | None = None) -> Space:
        """A space as the store has it now. With the encoder, one a little behind is not loaded again."""
        if space := self._spaces.get(name):
            head = next(iter(self._store.heads([name])), None) or Head(name=name)
            if head.version == space.head.version:
                return space
            self.drop([name])
            encoder = encoder or (self.encoder() if self.encoder else None)
            if encoder and self._caught_up(space, head, encoder):
                self.keep([space])
                return space
        return self.get([name])[name]

    def _caught_up(self, space: Space, head: Head, encoder: Encoder) -> bool:
        """The same log gives the same memory, so a reader can fold what is new by itself."""
        before = space.head
        if (head.generation, head.encoder) != (before.generation, encoder.fingerprint):
            return False
        if before.refolding or head.refolding or head.folded - before.folded > CATCH_UP_EVENTS:
            return False
        for row in self._store.events(head.name, before.folded, head.folded):
            fold(space, event_from(row), encoder)
        space.head = head
        return True

    def keep(self, spaces: Iterable[Space]) -> None:
        """Weigh these as just used, and evict to fit. The last one stays, however large."""
        for space in spaces:
            # An empty space has no version to fence, so it could go stale unnoticed.
            if space.head.position:
                self._spaces.put(space.head.name, space, _bytes_of(space))
            else:
                self.drop([space.head.name])

    def drop(self, names: Iterable[str] | None = None) -> None:
        """Forget these spaces, or all."""
        self._spaces.drop(names)

    @uncollected()
    def _load(self, names: Sequence[str]) -> dict[str, Space]:
        return {
            rows.head.name: _space_from(rows)
            for start in range(0, len(names), LOADED_AT_ONCE)
            for rows in self._store.spaces(names[start : start + LOADED_AT_ONCE])
        }


def _space_from(rows: SpaceRows) -> Space:
    weights = [(EdgeKey(edge.source, edge.type, edge.target), edge.weight) for edge in rows.edges]
    return Space(rows.head, map(node_from, rows.nodes), weights, map(event_from, rows.recent))
