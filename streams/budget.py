"""One limit on the memory of several caches, which may be in different threads."""

from collections import OrderedDict
from collections.abc import Iterable
from threading import Lock
from typing import Any, Generic, TypeVar

T = TypeVar("T")

MIB = 1024 * 1024
DEFAULT_BYTES = 512 * MIB


class Budget:
    """What its shelves hold together, least recently used first."""

    def __init__(self, limit_bytes: int = DEFAULT_BYTES) -> None:
        self.limit_bytes = limit_bytes
        self.held_bytes = 0
        self.sizes: OrderedDict[tuple[Shelf[Any], str], int] = OrderedDict()
        self.lock = Lock()

    def surplus(self) -> list[tuple["Shelf[Any]", str]]:
        """Each shelf keeps its latest, or else a large space and its index would evict each other."""
        over, found = self.held_bytes - self.limit_bytes, []
        for (shelf, name), size in self.sizes.items():
            if over <= 0:
                break
            if name != shelf.latest:
                found.append((shelf, name))
                over -= size
        return found


class Shelf(Generic[T]):
    """One cache: something of each space, by the space's name.

    Another shelf's thread may evict from it at any time. Whoever has got a value can go on using it.
    """

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._kept: dict[str, T] = {}
        self.latest: str | None = None

    def __contains__(self, name: str) -> bool:
        return name in self._kept

    def get(self, name: str) -> T | None:
        """This counts as using it."""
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
            budget.held_bytes += size_bytes
            for shelf, evicted in budget.surplus():
                shelf._remove(evicted)

    def drop(self, names: Iterable[str] | None = None) -> None:
        """Let go of these, or of all."""
        with self._budget.lock:
            for name in list(self._kept if names is None else names):
                self._remove(name)

    def _remove(self, name: str) -> None:
        self._kept.pop(name, None)
        self._budget.held_bytes -= self._budget.sizes.pop((self, name), 0)
