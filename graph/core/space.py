"""A space in memory, and the base class of the indexes over its nodes."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from typing import Any, Generic, TypeVar, cast

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.masking import SecretAnswer
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.node import EdgeKey, StoredNode
from nucleate.language.secrets import mask
from nucleate.schemas import EdgeType

NodeT = TypeVar("NodeT", bound=StoredNode)
IndexT = TypeVar("IndexT", bound="Index[Any]")

RECENT_EVENTS = 32


class Index(ABC, Generic[NodeT]):
    """Finds nodes of one type without a scan. An index is built on first use, and never stored.

    Its answers may depend only on the current nodes, and not on the order in which they were added, since a
    reload adds them in another order.
    """

    of: type[NodeT]

    @abstractmethod
    def put(self, node: NodeT) -> None:
        """Add a node that is new, or update one that has changed."""

    @abstractmethod
    def drop(self, node: NodeT) -> None:
        """Remove a node, if the index has it."""


class Space:
    """All of a space's nodes except its events, the edges among them, and its last few events."""

    def __init__(
        self,
        meta: SpaceMeta,
        nodes: Iterable[StoredNode] = (),
        edges: Iterable[tuple[EdgeKey, float]] = (),
        recent: Iterable[LoggedEvent] = (),
    ) -> None:
        self.meta = meta
        self.nodes = {node.id: node for node in nodes}
        self.recent = deque(map(self.masked, recent), maxlen=RECENT_EVENTS)
        self._edges: dict[tuple[str, str], dict[EdgeKey, float]] = {}
        self._singles: dict[type[StoredNode], Any] = {}
        self._indexes_by_type: dict[type[StoredNode], list[Index[Any]]] = {}
        self._indexes: dict[Callable[[], Index[Any]], Any] = {}
        for key, weight in edges:
            self.set_edge(key, weight)

    def get(self, kind: type[NodeT], node_id: str | None) -> NodeT | None:
        node = self.nodes.get(node_id or "")
        return node if type(node) is kind else None

    def masked(self, logged: LoggedEvent) -> LoggedEvent:
        """Return the event, or a masked copy if it answers an earlier turn's request for a secret."""
        if answer := self.get(SecretAnswer, SecretAnswer.id_for(logged.node_id)):
            logged, text = copy(logged), mask(logged.unmasked.wording, [answer.secret])
            logged.event = logged.event.model_copy(update={"text": text})
        return logged

    def single(self, kind: type[NodeT]) -> NodeT:
        """Return the only node of a singleton type. It has default values until a rule saves it."""
        node: NodeT | None = self._singles.get(kind)
        if node is None:
            node_id = f"{kind.prefix}0"
            node = self._singles[kind] = self.get(kind, node_id) or kind.model_validate({"id": node_id})
        return node

    def every(self, kind: type[NodeT]) -> Iterator[NodeT]:
        """Scan for the nodes of a type, in no fixed order. A rule should use an `index` instead."""
        return (cast("NodeT", node) for node in self.nodes.values() if kind in type(node).__mro__)

    def index(self, kind: Callable[[], IndexT]) -> IndexT:
        """Return the space's index of this class, or of this declaration from `indexes`."""
        index: IndexT | None = self._indexes.get(kind)
        if index is None:
            index = self._indexes[kind] = kind()
            self._indexes_by_type.clear()
            for node in self.every(index.of):
                index.put(node)
        return index

    def edges_at(self, node_id: str, kind: EdgeType) -> Mapping[EdgeKey, float]:
        """Return a node's edges of one type, in no fixed order. Edges from events are only in the store."""
        return self._edges.get((node_id, kind), {})

    def advance_past(self, logged: LoggedEvent) -> None:
        """Record that the next event of the log has been folded."""
        self.meta.folded = logged.position
        if logged.is_message:
            reader = logged.reading.reader if logged.reading else 0
            if self.meta.reader is None or reader < self.meta.reader:
                self.meta.reader = reader
        if logged.event.in_graph:
            self.recent.append(logged)
            self.meta.recent.append(logged.position)
            del self.meta.recent[:-RECENT_EVENTS]

    def put(self, node: StoredNode) -> None:
        self.nodes[node.id] = node
        for index in self._indexes_of(type(node)):
            index.put(node)

    def _indexes_of(self, kind: type[StoredNode]) -> list[Index[Any]]:
        if kind not in self._indexes_by_type:
            self._indexes_by_type[kind] = [
                index for index in self._indexes.values() if index.of in kind.__mro__
            ]
        return self._indexes_by_type[kind]

    def drop(self, node: StoredNode) -> None:
        del self.nodes[node.id]
        for key in [key for kind in EdgeType for key in self.edges_at(node.id, kind)]:
            self.set_edge(key, None)
        for index in self._indexes_of(type(node)):
            index.drop(node)

    def set_edge(self, key: EdgeKey, weight: float | None) -> None:
        for end in ((key.source, key.type), (key.target, key.type)):
            if weight is None:
                self._edges.get(end, {}).pop(key, None)
            else:
                self._edges.setdefault(end, {})[key] = weight
