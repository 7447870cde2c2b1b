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


class ScoredVertex(NamedTuple):
    vertex: Vertex
    score: float
    channels_matched: int = 0
    """Whether words and meaning matched it: 2 for both, 1 for either, and 0 for neither."""
    path: tuple[tuple[Vertex, EdgeType | None], ...] = ()


def spread(
    space: Space, event_edges: EventEdges, seeds: Iterable[ScoredVertex]
) -> dict[Vertex, ScoredVertex]:
    """Return all that the seeds activate, even other seeds, with the strongest path to each."""
    frontier = [seed._replace(path=((seed.vertex, None),)) for seed in seeds]
    reached: dict[Vertex, ScoredVertex] = {}
    fired: set[Vertex] = set()
    for _ in range(tuning.HOPS):
        fired.update(vertices := [each.vertex for each in frontier])
        arriving = _inhibit(_propagate(frontier, links_of(space, event_edges, vertices)))
        reached = {each.vertex: each for each in arriving} | reached
        frontier = [each for each in arriving if each.vertex not in fired][: tuning.FRONTIER_SIZE]
    return reached


def _propagate(frontier: list[ScoredVertex], links: Mapping[Vertex, list[Neighbour]]) -> list[ScoredVertex]:
    """Pass activation on by one hop. Paths that meet add up, with diminishing returns."""
    sums: dict[Vertex, float] = {}
    strongest: dict[Vertex, ScoredVertex] = {}
    for source in frontier:
        on_path = {each for each, _ in source.path}
        onward = sorted(link for link in links.get(source.vertex, ()) if link.to not in on_path)
        for link in onward:
            passed = source.score * link.weight * tuning.HOP_DECAY / len(onward) ** tuning.FAN_EXPONENT
            sums[link.to] = sums.get(link.to, 0.0) + passed**3
            if link.to not in strongest or passed > strongest[link.to].score:
                strongest[link.to] = ScoredVertex(link.to, passed, 0, (*source.path, (link.to, link.edge)))
    return [ScoredVertex(to, min(1.0, sums[to] ** (1 / 3)), 0, each.path) for to, each in strongest.items()]


def _inhibit(arriving: list[ScoredVertex]) -> list[ScoredVertex]:
    """Lower each activation by its distance from the strongest, drop the weak, and sort the rest."""
    top = max((each.score for each in arriving), default=0.0)
    left = [
        ScoredVertex(each.vertex, score, 0, each.path)
        for each in arriving
        if (score := each.score - tuning.INHIBITION * (top - each.score)) >= tuning.LEAST_ACTIVATION
    ]
    return sorted(left, key=lambda each: (-each.score, each.vertex))


def evidence_of(node: StoredNode) -> list[str]:
    cited: list[str] = getattr(node, "evidence", [])
    return cited


def links_of(space: Space, event_edges: EventEdges, vertices: list[Vertex]) -> dict[Vertex, list[Neighbour]]:
    """Return the neighbours of events and nodes, from the loaded space and from the store."""
    links: dict[Vertex, list[Neighbour]] = defaultdict(list)
    events = {event_node_id(vertex.id): vertex for vertex in vertices if vertex.is_event}
    for key, weight in event_edges(events) if events else ():
        links[events[key.source]] += _to_node(space, key.target, key, weight)
    for vertex in vertices:
        if not vertex.is_event:
            links[vertex] = list(_of_node(space, space.nodes[vertex.id]))
    return links


def _to_node(space: Space, node_id: str, key: EdgeKey, weight: float) -> list[Neighbour]:
    if (node := merge_target(space, node_id)) and node.type not in SKIPPED_TYPES:
        return [Neighbour(Vertex(node.id, False), EdgeType(key.type), weight)]
    return []


def _of_node(space: Space, node: StoredNode) -> Iterator[Neighbour]:
    """Yield a node's neighbours: the nodes that it is linked to, and its latest events."""
    for key, weight in edges_of(space, node.id):
        yield from _to_node(space, key.target if key.source == node.id else key.source, key, weight)
    evidence = evidence_of(node)
    for number, event_id in enumerate(evidence):
        founding = number == 0 and len(evidence) < limits.EVIDENCE_IDS
        edge = EdgeType.GROUNDS if founding else EdgeType.REINFORCES
        yield Neighbour(Vertex(event_id, True), edge, EDGE_WEIGHTS[edge])
