"""Completion: concepts that one event speaks of together are related."""

from nucleate.graph import tuning
from nucleate.graph.fold.accumulate import neighbours_of
from nucleate.graph.rules import Stage, rule
from nucleate.graph.step import Step
from nucleate.graph.upkeep.linking import connect
from nucleate.schemas import Activity, Calendar, Chat, EdgeType


@rule(Stage.CONNECT, Chat, Calendar, Activity)
def relate(step: Step) -> None:
    ends = [
        cluster
        for cluster, cosine in neighbours_of(step)
        if cosine >= tuning.RELATED_COSINE and cluster.status == "active"
    ]
    if len(ends) == 2:
        connect(step, ends[0], EdgeType.RELATED_TO, ends[1], "One event spoke of both.")
