"""Compression: parting a concept whose latest members are on two topics."""

import numpy as np

from nucleate.graph.concepts.cluster import Cluster
from nucleate.graph.concepts.clustering import found_cluster, retitle
from nucleate.graph.core import tuning
from nucleate.graph.core.history import record
from nucleate.graph.core.ids import event_node_id
from nucleate.graph.core.step import Step
from nucleate.language.embedding.vectors import LENGTH, Vector, cosine, direction_of, length_of
from nucleate.language.wording.topic_titles import words_in
from nucleate.schemas import EdgeType

ROUNDS = 3


def split(step: Step, cluster: Cluster) -> None:
    """The side that is further from the centroid becomes a concept of its own. Older members stay."""
    encoder = step.encoder
    vectors = np.array([encoder.vector(encoder.terms(words_in(each))) for each in cluster.samples.values()])
    leaving = _sides(vectors, cluster.centroid)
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
        _part(step, cluster, moved, sums[0])


def _sides(vectors: Vector, centroid: Vector) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
    """Two means, started from the member that is furthest out and the one that is furthest from that."""
    far = vectors[np.vecdot(vectors, centroid).argmin()]
    near = vectors[np.vecdot(vectors, far).argmin()]
    for _ in range(ROUNDS):
        leaving = np.vecdot(vectors, far) > np.vecdot(vectors, near)
        far, near = (direction_of(vectors[side].sum(axis=0)) for side in (leaving, ~leaving))
    return np.asarray(leaving if cosine(far, centroid) <= cosine(near, centroid) else ~leaving)


def _part(step: Step, cluster: Cluster, moved: list[str], total: Vector) -> None:
    share, samples = len(moved) / len(cluster.samples), {each: cluster.samples.pop(each) for each in moved}
    child = found_cluster(step)
    child.samples = samples
    for event_id in moved:
        for kind in (EdgeType.GROUNDS, EdgeType.REINFORCES):
            step.unlink(event_node_id(event_id), kind, cluster.id)
        step.cite(child.id, child.evidence, event_id)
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
