"""Reviewing a cluster against its nearest neighbours, to merge, nest, link or split it."""

import numpy as np

from nucleate.graph.concepts import tuning
from nucleate.graph.concepts.cluster import Cluster
from nucleate.graph.concepts.clustering import LiveClusters, cluster_of, create_cluster, neighbours, retitle
from nucleate.graph.concepts.merging import merge
from nucleate.graph.core.derived import are_apart, connect, may_link, propose
from nucleate.graph.core.history import record
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.language.embedding.vectors import LENGTH, Vector, cosine, direction_of, length_of
from nucleate.language.embedding.word_bags import opposed
from nucleate.language.wording.topic_titles import words_in
from nucleate.schemas import EdgeType

MAX_NESTING = 8

SPLIT_ROUNDS = 3


def review_when_grown(step: Step) -> None:
    """Review the event's cluster when it reaches certain sizes, and postpone the idle review.

    Merges and splits change what later events join, so they depend on counts and not on when a tick comes.
    """
    meta, cluster = step.space.meta, cluster_of(step)
    meta.idle_at = max(step.timestamp, step.logged.received.timestamp()) + tuning.IDLE_AFTER
    if cluster is None:
        return
    doubled = cluster.size > 1 and cluster.size.bit_count() == 1
    if doubled or cluster.size % tuning.REVIEW_EVERY == 0 or step.announced("concept.crystallized", cluster):
        near = neighbours(step.space, cluster)
        if not _merge_duplicate(step, cluster, near):
            _nest_or_link(step, cluster, near)
            if cluster.status == "active" and len(cluster.samples) == tuning.SAMPLES and not cluster.whole:
                _split_if_two_topics(step, cluster)


def review_when_idle(step: Step) -> None:
    """Once the space is idle, nest and link every concept that has grown since the last idle review."""
    space = step.space
    silence = step.timestamp - max((each.at.timestamp() for each in space.recent), default=step.timestamp)
    if space.meta.idle_at is None or (silence < tuning.IDLE_AFTER and step.timestamp < space.meta.idle_at):
        return
    space.meta.idle_at = None
    for _, cluster in sorted(space.index(LiveClusters).by_slot.items()):
        if cluster.stirred and cluster.status == "active":
            cluster.stirred = False
            step.save(cluster)
            _nest_or_link(step, cluster, neighbours(space, cluster))


def next_idle_review(space: Space) -> float | None:
    return space.meta.idle_at


def _merge_duplicate(step: Step, cluster: Cluster, near: list[tuple[Cluster, float]]) -> bool:
    """Merge the cluster with the first neighbour on the same topic. Return whether there was one."""
    for other, similarity in near:
        # Large clusters drift towards what all events share, so closeness alone would merge them all.
        shared = len({*cluster.words} & {*other.words})
        same = similarity >= tuning.MERGE_COSINE and (
            shared >= tuning.SHARED_WORDS or cluster.words[:1] == other.words[:1]
        )
        kept_apart = are_apart(cluster, other) or (
            cluster.named and other.named and cluster.title != other.title
        )
        if same and not (kept_apart or opposed(cluster.words, other.words)):
            target, merged = _by_size(cluster, other)
            why = f'"{merged.title}" and "{target.title}" say the same (cosine {similarity:.2f}).'
            merge(step, target, merged, why)
            return True
    return False


def _nest_or_link(step: Step, cluster: Cluster, near: list[tuple[Cluster, float]]) -> None:
    """Nest, link or propose merging a concept and its neighbours. This never changes what events join."""
    for other, similarity in near if cluster.status == "active" else ():
        if other.status != "active" or similarity < tuning.RELATED_COSINE:
            continue
        larger, smaller = _by_size(cluster, other)
        alike = not opposed(cluster.words, other.words)
        if alike and (similarity >= tuning.PROPOSE_COSINE or cluster.title == other.title):
            propose(step, larger, smaller, f"They may say the same (cosine {similarity:.2f}).")
        if alike and similarity >= tuning.NEST_COSINE and _may_nest(step, smaller, larger):
            smaller.parent = larger.id
            step.save(smaller)
            step.link(smaller.id, EdgeType.PART_OF, larger.id)
            why = f'"{smaller.title}" is close to the broader "{larger.title}" (cosine {similarity:.2f}).'
            record(step, smaller.id, "compression", "nested", why, larger.id)
        elif smaller.parent != larger.id:
            why = f"They are near neighbours (cosine {similarity:.2f})."
            connect(step, cluster, EdgeType.RELATED_TO, other, why)


def _may_nest(step: Step, child: Cluster, parent: Cluster) -> bool:
    if child.parent or parent.size < tuning.PARENT_SIZE * child.size or not may_link(child, parent):
        return False
    above: Cluster | None = parent
    for _ in range(MAX_NESTING):
        if above is None or above is child:
            break
        above = step.space.get(Cluster, above.parent)
    return above is None


def _by_size(one: Cluster, other: Cluster) -> list[Cluster]:
    return sorted((one, other), key=lambda each: (-each.size, each.first_at, each.id))


def _split_if_two_topics(step: Step, cluster: Cluster) -> None:
    """If the samples form two tight groups, make a new concept of the one further from the centroid."""
    encoder = step.encoder
    vectors = np.array([encoder.vector(encoder.terms(words_in(each))) for each in cluster.samples.values()])
    leaving = _two_means(vectors, cluster.centroid)
    sides = [vectors[leaving], vectors[~leaving]]
    if min(map(len, sides)) < tuning.LEAST_SPLIT or cluster.summed <= len(sides[0]):
        return
    sums = [side.sum(axis=0) for side in sides]
    tight = all(
        length_of(total) >= tuning.SPLIT_COHESION * LENGTH * len(side)
        for total, side in zip(sums, sides, strict=True)
    )
    if tight and cosine(*map(direction_of, sums)) <= tuning.SPLIT_COSINE:
        moved = [event_id for event_id, leaves in zip(cluster.samples, leaving, strict=True) if leaves]
        _split_off(step, cluster, moved, sums[0])


def _two_means(vectors: Vector, centroid: Vector) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
    """Say which vectors leave. K-means starts from the outermost vector and the one furthest from that."""
    far = vectors[np.vecdot(vectors, centroid).argmin()]
    near = vectors[np.vecdot(vectors, far).argmin()]
    for _ in range(SPLIT_ROUNDS):
        leaving = np.vecdot(vectors, far) > np.vecdot(vectors, near)
        far, near = (direction_of(vectors[side].sum(axis=0)) for side in (leaving, ~leaving))
    return np.asarray(leaving if cosine(far, centroid) <= cosine(near, centroid) else ~leaving)


def _split_off(step: Step, cluster: Cluster, moved: list[str], total: Vector) -> None:
    share, samples = len(moved) / len(cluster.samples), {each: cluster.samples.pop(each) for each in moved}
    child = create_cluster(step)
    child.samples = samples
    for event_id in moved:
        step.uncite(cluster.id, event_id)
        step.cite(child, event_id)
    cluster.evidence = [each for each in cluster.evidence if each not in moved]
    child.quotes = tuple(quote for quote in cluster.quotes if quote.event in moved)
    cluster.quotes = tuple(quote for quote in cluster.quotes if quote.event not in moved)
    child.mass = cluster.mass._replace(value=cluster.mass.value * share)
    cluster.mass = cluster.mass._replace(value=cluster.mass.value * (1 - share))
    child.status, child.crystallized_at, child.emotion = "active", step.at, cluster.emotion
    child.why = f'It had become a topic of its own within "{cluster.title}".'
    for each, sign in ((child, 1), (cluster, -1)):
        each.size += sign * len(moved)
        each.add_vectors(sign * total, sign * len(moved))
        retitle(step, each)
        step.save(each)
    step.link(child.id, EdgeType.DERIVED_FROM, cluster.id)
    record(step, child.id, "compression", "split", child.why, cluster.id)
    record(step, cluster.id, "compression", "split", f'"{child.title}" has left it.', child.id)
    step.announce("concept.split", child, child.why)
