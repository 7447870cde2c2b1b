"""What folding did to a space."""

from dataclasses import dataclass, field
from typing import NamedTuple

from nucleate.graph.core.node import StoredNode
from nucleate.schemas import Node


class EdgeKey(NamedTuple):
    source: str
    type: str
    target: str


@dataclass(slots=True)
class Changes:
    """The last word on each node and edge, with the position that said it. None means removed."""

    nodes: dict[str, tuple[StoredNode | None, int]] = field(default_factory=dict)
    edges: dict[EdgeKey, tuple[float | None, int]] = field(default_factory=dict)

    def add(self, later: "Changes") -> None:
        self.nodes.update(later.nodes)
        self.edges.update(later.edges)


class Announcement(NamedTuple):
    """A signal before the processor numbers it."""

    id: str
    type: str
    node: Node | None
    why: str
    details: dict[str, object]
