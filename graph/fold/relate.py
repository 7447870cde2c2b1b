"""Concepts that one event speaks of together are related."""

from nucleate.graph import tuning
from nucleate.graph.changes import EdgeKey
from nucleate.graph.fold.accumulate import neighbours_of
from nucleate.graph.rules import Stage, rule
from nucleate.graph.step import Step
from nucleate.schemas import Activity, Calendar, Chat, EdgeType


@rule(Stage.CONNECT, Chat, Calendar, Activity)
def relate(step: Step) -> None:
    """Link the two concepts that the event is close to, while both have room for another link."""
    ends = sorted(
        cluster.id
        for cluster, cosine in neighbours_of(step)
        if cosine >= tuning.RELATED_COSINE and cluster.status != "forming"
    )
    if len(ends) < 2:
        return
    related = [step.space.edges_at(end, EdgeType.RELATED_TO) for end in ends]
    known = EdgeKey(ends[0], EdgeType.RELATED_TO, ends[1]) in related[0]
    if not known and max(map(len, related)) < tuning.RELATED_CONCEPTS:
        step.link(ends[0], EdgeType.RELATED_TO, ends[1])
