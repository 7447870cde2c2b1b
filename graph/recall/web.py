"""The edges that activation can travel, in either direction."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator

from nucleate.graph.changes import EdgeKey
from nucleate.graph.ids import event_node_id
from nucleate.graph.nodes.base import StoredNode
from nucleate.graph.nodes.drawn import heir_of
from nucleate.graph.recall.spreading import Link, Spot
from nucleate.graph.space import Space
from nucleate.graph.upkeep.linking import edges_of
from nucleate.schemas import EdgeType, limits
from nucleate.schemas.nodes import EDGE_WEIGHTS

EventEdges = Callable[[Collection[str]], list[tuple[EdgeKey, float]]]
"""Gives the edges that lead from events' nodes. Only the store has those."""

NO_WAY = ("thread", "proposal")
"""Types of node that join what has nothing else in common."""


def evidence_of(node: StoredNode) -> list[str]:
    cited: list[str] = getattr(node, "evidence", [])
    return cited


class Web:
    def __init__(self, space: Space, event_edges: EventEdges) -> None:
        self._space, self._event_edges = space, event_edges

    def links_of(self, spots: Collection[Spot]) -> dict[Spot, list[Link]]:
        links: dict[Spot, list[Link]] = defaultdict(list)
        events = {event_node_id(spot.id): spot for spot in spots if spot.is_event}
        for key, weight in self._event_edges(events) if events else ():
            links[events[key.source]] += self._to_node(key.target, key, weight)
        for spot in spots:
            if not spot.is_event:
                links[spot] = list(self._of_node(self._space.nodes[spot.id]))
        return links

    def _to_node(self, node_id: str, key: EdgeKey, weight: float) -> list[Link]:
        node = heir_of(self._space, node_id)
        return (
            [Link(Spot(node.id, False), EdgeType(key.type), weight)]
            if node and node.type not in NO_WAY
            else []
        )

    def _of_node(self, node: StoredNode) -> Iterator[Link]:
        """To other nodes, and to its latest events."""
        for key, weight in edges_of(self._space, node.id):
            yield from self._to_node(key.target if key.source == node.id else key.source, key, weight)
        evidence = evidence_of(node)
        for number, event_id in enumerate(evidence):
            founding = number == 0 and len(evidence) < limits.EVIDENCE_IDS
            edge = EdgeType.GROUNDS if founding else EdgeType.REINFORCES
            yield Link(Spot(event_id, True), edge, EDGE_WEIGHTS[edge])
