"""Comparing a cluster with its nearest neighbours, to merge, nest, link or split it."""

from nucleate.graph.concepts.cluster import Cluster
from nucleate.graph.concepts.clustering import LiveClusters, neighbours
from nucleate.graph.concepts.formation import cluster_of
from nucleate.graph.concepts.merging import merge
from nucleate.graph.concepts.splitting import split
from nucleate.graph.core import tuning
from nucleate.graph.core.derived import are_apart, connect, may_link, propose
from nucleate.graph.core.history import record
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.language.embedding.word_bags import opposed
from nucleate.schemas import EdgeType

ANCESTORS = 8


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
            survivor, gone = _by_size(cluster, other)
            merge(
                step,
                survivor,
                gone,
                f'"{gone.title}" and "{survivor.title}" say the same (cosine {cosine:.2f}).',
            )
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


def review_by_count(step: Step) -> None:
    """Merges and splits change what later events join, so they never wait for a tick."""
    meta, cluster = step.space.meta, cluster_of(step)
    meta.idle_at = max(step.seconds, step.logged.received.timestamp()) + tuning.IDLE_AFTER
    if cluster is None:
        return
    doubled = cluster.size > 1 and cluster.size.bit_count() == 1
    if doubled or cluster.size % tuning.REVIEW_EVERY == 0 or step.announced("concept.crystallized", cluster):
        near = neighbours(step.space, cluster)
        if not merge_duplicate(step, cluster, near):
            place(step, cluster, near)
            if cluster.status == "active" and len(cluster.samples) == tuning.SAMPLES and not cluster.whole:
                split(step, cluster)


def deep_pass(step: Step) -> None:
    """Place every concept that has grown since the last pass."""
    space = step.space
    silence = step.seconds - max((each.at.timestamp() for each in space.recent), default=step.seconds)
    if space.meta.idle_at is None or (silence < tuning.IDLE_AFTER and step.seconds < space.meta.idle_at):
        return
    space.meta.idle_at = None
    for _, cluster in sorted(space.index(LiveClusters).by_slot.items()):
        if cluster.stirred and cluster.status == "active":
            cluster.stirred = False
            step.save(cluster)
            place(step, cluster, neighbours(space, cluster))


def idle_moment(space: Space) -> float | None:
    return space.meta.idle_at
