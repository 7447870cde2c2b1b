"""The two kinds of index that several types of node need."""

from abc import abstractmethod
from collections.abc import Sequence

from nucleate.graph.ordered import Ordered
from nucleate.graph.space import Index, NodeT


class Sorted(Ordered, Index[NodeT]):
    """The ids of one type of node, in the order of a number."""

    @abstractmethod
    def key(self, node: NodeT) -> float | None:
        """None leaves the node out."""

    def put(self, node: NodeT) -> None:
        self.place(node.id, self.key(node))

    def drop(self, node: NodeT) -> None:
        self.place(node.id, None)


class Citing(Index[NodeT]):
    """The nodes that rest on each event."""

    def __init__(self) -> None:
        self._by_event: dict[str, dict[str, NodeT]] = {}
        self._cited: dict[str, set[str]] = {}

    @abstractmethod
    def evidence(self, node: NodeT) -> Sequence[str]:
        """The producer's ids of the events that a node rests on."""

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

    def resting_on(self, event_id: str) -> list[NodeT]:
        return [node for _, node in sorted(self._by_event.get(event_id, {}).items())]
