"""Spreading activation: the scores of direct hits flow along edges to the events and nodes near them."""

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
"""Returns the edges that lead from some events. Those edges are only in the store."""

SKIPPED_TYPES = ("thread", "proposal")
"""Activation does not pass through these nodes, which link things that have nothing else in common."""


class Vertex(NamedTuple):
    """An event, by the producer's id, or a node. The flag is needed because the two ids may look alike."""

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
    """Return all that the seeds activate, even other seeds, with the strongest path to each."""
    frontier = {vertex: Activation(score, ((vertex, None),)) for vertex, score in seeds.items()}
    reached: dict[Vertex, Activation] = {}
    fired = set(frontier)
    for _ in range(tuning.HOPS):
        arriving = _inhibit(_propagate(frontier, links_of(frontier)))
        reached = arriving | reached
        ranked = [vertex for vertex in arriving if vertex not in fired][: tuning.FRONTIER_SIZE]
        frontier = {vertex: arriving[vertex] for vertex in ranked}
        fired.update(ranked)
    return reached


def _propagate(
    frontier: Mapping[Vertex, Activation], links: Mapping[Vertex, Iterable[Neighbour]]
) -> dict[Vertex, Activation]:
    """Pass activation on by one hop. Paths that meet add up, with diminishing returns."""
    sums: dict[Vertex, float] = {}
    strongest: dict[Vertex, Activation] = {}
    for vertex, state in frontier.items():
        on_path = {each for each, _ in state.path}
        onward = sorted(link for link in links.get(vertex, ()) if link.to not in on_path)
        for link in onward:
            passed = state.activation * link.weight * tuning.HOP_DECAY / len(onward) ** tuning.FAN_EXPONENT
            sums[link.to] = sums.get(link.to, 0.0) + passed**3
            if link.to not in strongest or passed > strongest[link.to].activation:
                strongest[link.to] = Activation(passed, (*state.path, (link.to, link.edge)))
    return {
        vertex: Activation(min(1.0, sums[vertex] ** (1 / 3)), state.path)
        for vertex, state in strongest.items()
    }


def _inhibit(arriving: dict[Vertex, Activation]) -> dict[Vertex, Activation]:
    """Lower each activation by its distance from the strongest, drop the weak, and sort the rest."""
    top = max((state.activation for state in arriving.values()), default=0.0)
    left = {
        vertex: state.activation - tuning.INHIBITION * (top - state.activation)
        for vertex, state in arriving.items()
    }
    ranked = sorted(left, key=lambda vertex: (-left[vertex], vertex))
    return {
        vertex: Activation(left[vertex], arriving[vertex].path)
        for vertex in ranked
        if left[vertex] >= tuning.LEAST_ACTIVATION
    }


def evidence_of(node: StoredNode) -> list[str]:
    cited: list[str] = getattr(node, "evidence", [])
    return cited


class Adjacency:
    """The neighbours of events and nodes, from the loaded space and from the store."""

    def __init__(self, space: Space, event_edges: EventEdges) -> None:
        self._space, self._event_edges = space, event_edges

    def links_of(self, vertices: Collection[Vertex]) -> dict[Vertex, list[Neighbour]]:
        links: dict[Vertex, list[Neighbour]] = defaultdict(list)
        events = {event_node_id(vertex.id): vertex for vertex in vertices if vertex.is_event}
        for key, weight in self._event_edges(events) if events else ():
            links[events[key.source]] += self._to_node(key.target, key, weight)
        for vertex in vertices:
            if not vertex.is_event:
                links[vertex] = list(self._of_node(self._space.nodes[vertex.id]))
        return links

    def _to_node(self, node_id: str, key: EdgeKey, weight: float) -> list[Neighbour]:
        node = merge_target(self._space, node_id)
        return (
            [Neighbour(Vertex(node.id, False), EdgeType(key.type), weight)]
            if node and node.type not in SKIPPED_TYPES
            else []
        )

    def _of_node(self, node: StoredNode) -> Iterator[Neighbour]:
        """Yield a node's neighbours: the nodes that it is linked to, and its latest events."""
        for key, weight in edges_of(self._space, node.id):
            yield from self._to_node(key.target if key.source == node.id else key.source, key, weight)
        evidence = evidence_of(node)
        for number, event_id in enumerate(evidence):
            founding = number == 0 and len(evidence) < limits.EVIDENCE_IDS
            edge = EdgeType.GROUNDS if founding else EdgeType.REINFORCES
            yield Neighbour(Vertex(event_id, True), edge, EDGE_WEIGHTS[edge])
