"""When upkeep runs: the cheap kind by a cluster's count of events, and the deep pass once a space is idle."""

from nucleate.graph import tuning
from nucleate.graph.fold.accumulate import cluster_of
from nucleate.graph.live_clusters import LiveClusters
from nucleate.graph.rules import Stage, alarm, rule
from nucleate.graph.space import Space
from nucleate.graph.step import Step
from nucleate.graph.topic import TOPICAL
from nucleate.graph.upkeep.reviewing import merge_duplicate, neighbours, place
from nucleate.graph.upkeep.splitting import split
from nucleate.schemas import Tick


@rule(Stage.UPKEEP, *TOPICAL)
def review_by_count(step: Step) -> None:
    """Merges and splits change what later events join, so they never wait for a tick."""
    head, cluster = step.space.head, cluster_of(step)
    head.idle_at = max(step.seconds, step.logged.received.timestamp()) + tuning.IDLE_AFTER
    if cluster is None:
        return
    doubled = cluster.size > 1 and cluster.size.bit_count() == 1
    if doubled or cluster.size % tuning.REVIEW_EVERY == 0 or step.announced("concept.crystallized", cluster):
        near = neighbours(step.space, cluster)
        if not merge_duplicate(step, cluster, near):
            place(step, cluster, near)
            if cluster.status == "active" and len(cluster.samples) == tuning.SAMPLES and not cluster.whole:
                split(step, cluster)


@rule(Stage.UPKEEP, Tick)
def deep_pass(step: Step) -> None:
    """Place every concept that has grown since the last pass."""
    space = step.space
    silence = step.seconds - max((each.at.timestamp() for each in space.recent), default=step.seconds)
    if space.head.idle_at is None or (silence < tuning.IDLE_AFTER and step.seconds < space.head.idle_at):
        return
    space.head.idle_at = None
    for _, cluster in sorted(space.index(LiveClusters).by_slot.items()):
        if cluster.stirred and cluster.status == "active":
            cluster.stirred = False
            step.save(cluster)
            place(step, cluster, neighbours(space, cluster))


@alarm
def idle_moment(space: Space) -> float | None:
    return space.head.idle_at
