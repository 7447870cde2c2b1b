"""Spreading activation along typed edges."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from nucleate.graph.core.derived import edges_of, merge_target
from nucleate.graph.core.ids import event_node_id
from nucleate.graph.core.node import EdgeKey, StoredNode
from nucleate.graph.core.space import Space
from nucleate.graph.recall import tuning
from nucleate.schemas import EdgeType, limits
from nucleate.schemas.nodes.base import EDGE_WEIGHTS

EventEdges = Callable[[Collection[str]], list[tuple[EdgeKey, float]]]
"""Gives the edges that lead from events' nodes. Only the store has those."""

NO_WAY = ("thread", "proposal")
"""Types of node that join what has nothing else in common."""


class Vertex(NamedTuple):
    """An event, by the producer's id, or a node. A producer's id may look like a node's."""

    id: str
    is_event: bool


class Neighbour(NamedTuple):
    to: Vertex
    edge: EdgeType
    weight: float


class Activation(NamedTuple):
    activation: float
    path: tuple[tuple[Vertex, EdgeType | None], ...]


Links = Callable[[Collection[Vertex]], Mapping[Vertex, Iterable[Neighbour]]]


def spread(seeds: Mapping[Vertex, float], links_of: Links) -> dict[Vertex, Activation]:
    """What the seeds reach, with the strongest way to each. A seed is there only if another reaches it."""
    frontier = {spot: Activation(score, ((spot, None),)) for spot, score in seeds.items()}
    reached: dict[Vertex, Activation] = {}
    fired = set(frontier)
    for _ in range(tuning.HOPS):
        arriving = _inhibited(_passed_on(frontier, links_of(frontier)))
        reached = arriving | reached
        ranked = [spot for spot in arriving if spot not in fired][: tuning.WINNERS]
        frontier = {spot: arriving[spot] for spot in ranked}
        fired.update(ranked)
    return reached


def _passed_on(
    frontier: Mapping[Vertex, Activation], links: Mapping[Vertex, Iterable[Neighbour]]
) -> dict[Vertex, Activation]:
    """Ways that meet add up, with diminishing returns."""
    sums: dict[Vertex, float] = {}
    strongest: dict[Vertex, Activation] = {}
    for spot, lit in frontier.items():
        behind = {each for each, _ in lit.path}
        onward = sorted(link for link in links.get(spot, ()) if link.to not in behind)
        for link in onward:
            passed = lit.activation * link.weight * tuning.HOP_DECAY / len(onward) ** tuning.FAN_EXPONENT
            sums[link.to] = sums.get(link.to, 0.0) + passed**3
            if link.to not in strongest or passed > strongest[link.to].activation:
                strongest[link.to] = Activation(passed, (*lit.path, (link.to, link.edge)))
    return {spot: Activation(min(1.0, sums[spot] ** (1 / 3)), lit.path) for spot, lit in strongest.items()}


def _inhibited(arriving: dict[Vertex, Activation]) -> dict[Vertex, Activation]:
    """Strongest first, and without those that the strongest have silenced."""
    top = max((lit.activation for lit in arriving.values()), default=0.0)
    left = {
        spot: lit.activation - tuning.INHIBITION * (top - lit.activation) for spot, lit in arriving.items()
    }
    ranked = sorted(left, key=lambda spot: (-left[spot], spot))
    return {
        spot: Activation(left[spot], arriving[spot].path)
        for spot in ranked
        if left[spot] >= tuning.LEAST_ACTIVATION
    }


def evidence_of(node: StoredNode) -> list[str]:
    cited: list[str] = getattr(node, "evidence", [])
    return cited


class Adjacency:
    def __init__(self, space: Space, event_edges: EventEdges) -> None:
        self._space, self._event_edges = space, event_edges

    def links_of(self, spots: Collection[Vertex]) -> dict[Vertex, list[Neighbour]]:
        links: dict[Vertex, list[Neighbour]] = defaultdict(list)
        events = {event_node_id(spot.id): spot for spot in spots if spot.is_event}
        for key, weight in self._event_edges(events) if events else ():
            links[events[key.source]] += self._to_node(key.target, key, weight)
        for spot in spots:
            if not spot.is_event:
                links[spot] = list(self._of_node(self._space.nodes[spot.id]))
        return links

    def _to_node(self, node_id: str, key: EdgeKey, weight: float) -> list[Neighbour]:
        node = merge_target(self._space, node_id)
        return (
            [Neighbour(Vertex(node.id, False), EdgeType(key.type), weight)]
            if node and node.type not in NO_WAY
            else []
        )

    def _of_node(self, node: StoredNode) -> Iterator[Neighbour]:
        """To other nodes, and to its latest events."""
        for key, weight in edges_of(self._space, node.id):
            yield from self._to_node(key.target if key.source == node.id else key.source, key, weight)
        evidence = evidence_of(node)
        for number, event_id in enumerate(evidence):
            founding = number == 0 and len(evidence) < limits.EVIDENCE_IDS
            edge = EdgeType.GROUNDS if founding else EdgeType.REINFORCES
            yield Neighbour(Vertex(event_id, True), edge, EDGE_WEIGHTS[edge])
