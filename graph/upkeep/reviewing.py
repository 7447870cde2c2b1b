"""Looking at a cluster beside its nearest neighbours, to merge, propose, nest or link."""

from nucleate.graph import tuning
from nucleate.graph.history import record
from nucleate.graph.live_clusters import LiveClusters
from nucleate.graph.nodes.cluster import Cluster
from nucleate.graph.space import Space
from nucleate.graph.step import Step
from nucleate.graph.upkeep.linking import connect, may_link
from nucleate.graph.upkeep.merging import are_apart, merge, propose
from nucleate.language.opposites import opposed
from nucleate.schemas import EdgeType

NEIGHBOURS = 3
ANCESTORS = 8


def neighbours(space: Space, cluster: Cluster, count: int = NEIGHBOURS) -> list[tuple[Cluster, float]]:
    if cluster.slot is None:
        return []
    live = space.index(LiveClusters)
    near = live.nearest(live.centroid_at(cluster.slot), count + 1)
    return [(other, cosine) for other, cosine in near if other is not cluster]


def _by_size(one: Cluster, other: Cluster) -> list[Cluster]:
    return sorted((one, other), key=lambda each: (-each.size, each.first_at, each.id))


def merge_duplicate(step: Step, cluster: Cluster, near: list[tuple[Cluster, float]]) -> bool:
    for other, cosine in near:
        # Large clusters drift towards what all events share, so closeness alone would merge them all.
        shared = len({*cluster.words} & {*other.words})
        same = cosine >= tuning.MERGE_COSINE and (
            shared >= tuning.SHARED_WORDS or cluster.words[:1] == other.words[:1]
        )
        told_apart = are_apart(cluster, other) or (
            cluster.named and other.named and cluster.title != other.title
        )
        if same and not (told_apart or opposed(cluster.words, other.words)):
            heir, gone = _by_size(cluster, other)
            merge(step, heir, gone, f'"{gone.title}" and "{heir.title}" say the same (cosine {cosine:.2f}).')
            return True
    return False


def place(step: Step, cluster: Cluster, near: list[tuple[Cluster, float]]) -> None:
    """Give a concept its place among those near it. Nothing here changes what later events join."""
    for other, cosine in near if cluster.status == "active" else ():
        if other.status != "active" or cosine < tuning.RELATED_COSINE:
            continue
        larger, smaller = _by_size(cluster, other)
        alike = not opposed(cluster.words, other.words)
        if alike and (cosine >= tuning.PROPOSE_COSINE or cluster.title == other.title):
            propose(step, larger, smaller, f"They may say the same (cosine {cosine:.2f}).")
        if alike and cosine >= tuning.NEST_COSINE and _may_nest(step, smaller, larger):
            smaller.parent = larger.id
            step.save(smaller)
            step.link(smaller.id, EdgeType.PART_OF, larger.id)
            why = f'"{smaller.title}" is close to the broader "{larger.title}" (cosine {cosine:.2f}).'
            record(step, smaller.id, "compression", "nested", why, larger.id)
        elif smaller.parent != larger.id:
            connect(
                step, cluster, EdgeType.RELATED_TO, other, f"They are near neighbours (cosine {cosine:.2f})."
            )


def _may_nest(step: Step, child: Cluster, parent: Cluster) -> bool:
    if child.parent or parent.size < tuning.PARENT_SIZE * child.size or not may_link(child, parent):
        return False
    above: Cluster | None = parent
    for _ in range(ANCESTORS):
        if above is None or above is child:
            break
        above = step.space.get(Cluster, above.parent)
    return above is None
