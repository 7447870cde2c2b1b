"""Base classes for the indexes that several features need."""

from abc import abstractmethod
from bisect import bisect_left, insort
from collections.abc import Hashable, Iterable

from nucleate.graph.core.space import Index, NodeT


class SortedIds:
    """Ids in the order of a number. Ties are broken by id, so the order of insertion does not matter."""

    def __init__(self) -> None:
        self.pairs: list[tuple[float, str]] = []
        self._keys: dict[str, float] = {}

    def place(self, node_id: str, key: float | None) -> None:
        """Add, move or, with None, remove an id."""
        if (before := self._keys.get(node_id)) == key:
            return
        if before is not None:
            del self._keys[node_id], self.pairs[bisect_left(self.pairs, (before, node_id))]
        if key is not None:
            self._keys[node_id] = key
            insort(self.pairs, (key, node_id))

    def between(self, least: float, below: float) -> list[str]:
        first, stop = (bisect_left(self.pairs, (bound, "")) for bound in (least, below))
        return [node_id for _, node_id in self.pairs[first:stop]]

    def up_to(self, most: float) -> list[str]:
        if not self.pairs or self.pairs[0][0] > most:
            return []
        return [node_id for _, node_id in self.pairs[: bisect_left(self.pairs, (most, "~"))]]

    def last(self, count: int) -> list[str]:
        return [node_id for _, node_id in self.pairs[-count:]]


class SortedIndex(SortedIds, Index[NodeT]):
    """The ids of one type of node, in the order of a number."""

    @abstractmethod
    def key(self, node: NodeT) -> float | None:
        """Return the number to sort a node by, or None to leave the node out."""

    def put(self, node: NodeT) -> None:
        self.place(node.id, self.key(node))

    def drop(self, node: NodeT) -> None:
        self.place(node.id, None)


class KeyedIndex(Index[NodeT]):
    """Finds nodes by keys that they have, such as the ids of the events that they cite."""

    def __init__(self) -> None:
        self._by_key: dict[Hashable, dict[str, NodeT]] = {}
        self._keys: dict[str, set[Hashable]] = {}

    @abstractmethod
    def keys(self, node: NodeT) -> Iterable[Hashable]:
        """Return the keys to find a node by."""

    def put(self, node: NodeT) -> None:
        self.drop(node)
        self._keys[node.id] = set(self.keys(node))
        for key in self._keys[node.id]:
            self._by_key.setdefault(key, {})[node.id] = node

    def drop(self, node: NodeT) -> None:
        for key in self._keys.pop(node.id, ()):
            del self._by_key[key][node.id]
            if not self._by_key[key]:
                del self._by_key[key]

    def having(self, *keys: Hashable) -> list[NodeT]:
        """Return the nodes that have any of these keys, in order of id."""
        found = {node.id: node for key in keys for node in self._by_key.get(key, {}).values()}
        return [found[node_id] for node_id in sorted(found)]
