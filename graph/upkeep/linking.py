"""Edges that the graph adds by itself, unless the owner has removed them."""

from nucleate.graph import tuning
from nucleate.graph.changes import EdgeKey
from nucleate.graph.history import record
from nucleate.graph.nodes.drawn import Mergeable
from nucleate.graph.space import Space
from nucleate.graph.step import Step
from nucleate.schemas import EdgeType


def edges_of(space: Space, node_id: str) -> list[tuple[EdgeKey, float]]:
    """All of a node's edges with other nodes, in a fixed order."""
    return sorted(edge for kind in EdgeType for edge in space.edges_at(node_id, kind).items())


def may_link(one: Mergeable, other: Mergeable) -> bool:
    return one is not other and other.id not in one.unlinked and one.id not in other.unlinked


def connect(step: Step, source: Mergeable, kind: EdgeType, target: Mergeable, why: str) -> None:
    """Add an edge while both ends have room for another of its type. RELATED_TO has no direction."""
    if kind is EdgeType.RELATED_TO and source.id > target.id:
        source, target = target, source
    theirs = [step.space.edges_at(each.id, kind) for each in (source, target)]
    known = EdgeKey(source.id, kind, target.id) in theirs[0]
    if not known and may_link(source, target) and max(map(len, theirs)) < tuning.RELATED_CONCEPTS:
        step.link(source.id, kind, target.id)
        record(step, source.id, "completion", "linked", why, target.id)
