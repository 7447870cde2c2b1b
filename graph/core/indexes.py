"""Base classes for the indexes that several features need."""

from abc import abstractmethod
from bisect import bisect_left, insort
from collections.abc import Sequence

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


class EvidenceIndex(Index[NodeT]):
    """Finds the nodes that cite an event as evidence."""

    def __init__(self) -> None:
        self._by_event: dict[str, dict[str, NodeT]] = {}
        self._cited: dict[str, set[str]] = {}

    @abstractmethod
    def evidence(self, node: NodeT) -> Sequence[str]:
        """Return the producer's ids of the events that a node cites."""

    def put(self, node: NodeT) -> None:
        self.drop(node)
        self._cited[node.id] = set(self.evidence(node))
        for event_id in self._cited[node.id]:
            self._by_event.setdefault(event_id, {})[node.id] = node

    def drop(self, node: NodeT) -> None:
        for event_id in self._cited.pop(node.id, ()):
            del self._by_event[event_id][node.id]
            if not self._by_event[event_id]:
                del self._by_event[event_id]

    def citing(self, event_id: str) -> list[NodeT]:
        return [node for _, node in sorted(self._by_event.get(event_id, {}).items())]
