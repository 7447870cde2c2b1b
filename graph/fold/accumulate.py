"""Accumulation: each event joins the nearest cluster, or founds one."""

from nucleate.graph import tuning
from nucleate.graph.intents.echoes import is_echo
from nucleate.graph.keywords import title_from, with_terms
from nucleate.graph.live_clusters import LiveClusters
from nucleate.graph.nodes.cluster import Cluster
from nucleate.graph.rules import Stage, rule
from nucleate.graph.sitting import sitting_of
from nucleate.graph.step import Step, once_a_step
from nucleate.graph.topic import topic_of
from nucleate.schemas import Activity, Calendar, Chat


@once_a_step
def neighbours_of(step: Step) -> list[tuple[Cluster, float]]:
    """The two clusters that were closest to the event before it joined one, with their cosines."""
    topic = None if is_echo(step) else topic_of(step)
    return step.space.index(LiveClusters).nearest(topic.vector, 2) if topic else []


@once_a_step
def cluster_of(step: Step) -> Cluster | None:
    """The cluster that the event belongs to."""
    if topic_of(step) is None or is_echo(step):
        return None
    near = [cluster for cluster, cosine in neighbours_of(step) if cosine >= tuning.JOIN_COSINE]
    return near[0] if near else _founded(step)


@rule(Stage.CLUSTER, Chat, Calendar, Activity)
def accumulate(step: Step) -> None:
    """Add the event's weight, direction and words to its cluster."""
    topic, cluster = topic_of(step), cluster_of(step)
    if topic is None or cluster is None:
        return
    cluster.size += 1
    cluster.first_at, cluster.last_at = min(cluster.first_at, step.at), max(cluster.last_at, step.at)
    cluster.mass = cluster.mass.plus(topic.weight, step.seconds, sitting_of(step))
    cluster.add_vector(topic.vector)
    cluster.keywords = with_terms(cluster.keywords, topic.terms)
    cluster.title = title_from(cluster.keywords)
    step.cite(cluster.id, cluster.evidence)
    step.save(cluster)


def _founded(step: Step) -> Cluster:
    live = step.space.index(LiveClusters)
    slot = live.next_slot()
    if lightest := live.by_slot.get(slot):
        lightest.slot = None
        if lightest.status == "forming":
            lightest.total, lightest.keywords = b"", {}
        step.save(lightest)
    return Cluster(
        id=step.new_id(Cluster), slot=slot, first_at=step.at, last_at=step.at, evidence=[], keywords={}
    )
