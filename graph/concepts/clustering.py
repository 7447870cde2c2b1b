"""Choosing the cluster that an event joins, adding the event to it, and giving the cluster a title."""

from collections.abc import Sequence

import numpy as np

from nucleate.graph.concepts import tuning
from nucleate.graph.concepts.cluster import Cluster
from nucleate.graph.core.clock import DAY
from nucleate.graph.core.indexes import grouped_index
from nucleate.graph.core.preferences import profile_of
from nucleate.graph.core.sittings import DecayingWeight, enter_sitting
from nucleate.graph.core.space import Index, Space
from nucleate.graph.core.step import Step
from nucleate.graph.core.topic import Topic
from nucleate.graph.entities.entity import EntitiesByName
from nucleate.language.embedding.vectors import DIMENSIONS, LENGTH, Vector, cosine
from nucleate.language.embedding.word_bags import opposed
from nucleate.language.wording.topic_titles import name_topic

INITIAL_ROWS = 16

EVICTED_CHECKED_PER_WORD = 4
RETITLE_EVERY = 4

NEIGHBOURS = 3


class LiveClusters(Index[Cluster]):
    """The clusters that events are compared with. Their centroids are the rows of a matrix that doubles."""

    of = Cluster

    def __init__(self) -> None:
        self.by_slot: dict[int, Cluster] = {}
        self._totals: dict[int, bytes] = {}
        self._slots: dict[str, int] = {}
        self._centroids = np.zeros((INITIAL_ROWS, DIMENSIONS), np.float32)
        self._fade_times = np.full(INITIAL_ROWS, -np.inf)
        self._used = 0

    def put(self, node: Cluster) -> None:
        if node.slot is None:
            self.drop(node)
            return
        while node.slot >= len(self._fade_times):
            self._centroids = np.concatenate([self._centroids, np.zeros_like(self._centroids)])
            self._fade_times = np.concatenate([self._fade_times, np.full_like(self._fade_times, -np.inf)])
        self.by_slot[node.slot], self._slots[node.id] = node, node.slot
        self._fade_times[node.slot] = node.fades_at
        if self._totals.get(node.slot) is not node.total:
            self._centroids[node.slot], self._totals[node.slot] = node.centroid, node.total
        self._used = max(self._used, node.slot + 1)

    def drop(self, node: Cluster) -> None:
        if (slot := self._slots.pop(node.id, None)) is not None:
            del self.by_slot[slot], self._totals[slot]
            self._centroids[slot], self._fade_times[slot] = 0, -np.inf

    def centroid_at(self, slot: int) -> Vector:
        centroid: Vector = self._centroids[slot]
        return centroid

    def nearest(self, vector: Vector, count: int) -> list[tuple[Cluster, float]]:
        """Return the closest clusters with their cosines, closest first. Every cosine is positive."""
        if not self.by_slot:
            return []
        # Row by row: a matrix product would wake BLAS threads, which then spin on the other cores.
        products = np.vecdot(self._centroids[: self._used], vector)
        found = []
        for _ in range(count):
            slot = int(products.argmax())
            if (product := float(products[slot])) <= 0:
                break
            found.append((self.by_slot[slot], product / LENGTH**2))
            products[slot] = 0
        return found

    def next_slot(self) -> int:
        """Return the lowest free slot or, if none is left, the slot of the cluster that fades first."""
        slot = int(self._fade_times.argmin())
        growing = slot in self.by_slot and len(self._fade_times) < tuning.LIVE_CLUSTERS
        return len(self._fade_times) if growing else slot


def _evicted_place(cluster: Cluster) -> tuple[str, float] | None:
    evicted = cluster.slot is None and cluster.status == "active"
    return (cluster.words[0], cluster.mass.as_of) if evicted and cluster.words else None


EVICTED_CONCEPTS = grouped_index(Cluster, _evicted_place)
"""The concepts that were evicted from `LiveClusters`, by their first keyword."""


def cluster_of(step: Step) -> Cluster | None:
    """Return the cluster that the rule `assign_cluster` chose for the event. Small talk has none."""
    return step.cache.get(cluster_of)


def neighbours_of(step: Step) -> Sequence[tuple[Cluster, float]]:
    """Return the two clusters that were closest to the event before it joined one, with their cosines."""
    return step.cache.get(neighbours_of) or ()


def choose_cluster(step: Step, topic: Topic, near: list[tuple[Cluster, float]]) -> Cluster:
    """Take the closest live cluster that is close enough, or restore an evicted one, or create a new one."""
    words = [term.word for term in topic.terms]
    for cluster, similarity in near:
        if similarity >= tuning.JOIN_COSINE and not opposed(cluster.words, words):
            return cluster
    by_word = step.space.index(EVICTED_CONCEPTS)
    for evicted in [each for word in words for each in by_word.last(word, EVICTED_CHECKED_PER_WORD)]:
        if cosine(evicted.centroid, topic.vector) >= tuning.JOIN_COSINE:
            evicted.slot = allocate_slot(step)
            return evicted
    return create_cluster(step)


def create_cluster(step: Step) -> Cluster:
    profile = profile_of(step.space)
    mass = DecayingWeight(half_life=profile.half_life_days * DAY)
    return step.create(
        Cluster, threshold=profile.concept_threshold, mass=mass, slot=allocate_slot(step), samples={}
    )


def allocate_slot(step: Step) -> int:
    """Evict a cluster if no slot is free. One that never crystallized keeps only its title and evidence."""
    live = step.space.index(LiveClusters)
    slot = live.next_slot()
    if evicted := live.by_slot.get(slot):
        evicted.slot, evicted.samples, evicted.stirred = None, {}, False
        if evicted.status == "forming":
            evicted.total, evicted.words, evicted.quotes = b"", (), ()
        step.save(evicted)
    return slot


def add_member(step: Step, cluster: Cluster, topic: Topic, sample: str) -> None:
    """Add the event's weight, direction and words to a cluster. The caller saves it."""
    cluster.size += 1
    cluster.stirred = True
    cluster.extend_span(step.at)
    cluster.mass = cluster.mass.plus(topic.weight, step.timestamp, enter_sitting(step))
    cluster.add_vectors(topic.vector)
    cluster.samples[step.logged.id] = sample
    if len(cluster.samples) > tuning.SAMPLES:
        del cluster.samples[next(iter(cluster.samples))]
    if cluster.size < RETITLE_EVERY or cluster.size % RETITLE_EVERY == 0:
        retitle(step, cluster)
    step.cite(cluster)


def retitle(step: Step, cluster: Cluster) -> None:
    """Make the keywords and the title from the samples. The name of an entity keeps its spelling."""
    phrases, words = name_topic(cluster.samples.values(), cluster.words)
    cluster.words = words or cluster.words
    if phrases and not (cluster.named or cluster.read_from):
        known = step.space.index(EntitiesByName).by_key
        spelled = (
            entity.title
            if (entity := known.get(each)) and entity.kind != "interest" and entity.title.lower() == each
            else each
            for each in phrases
        )
        title = " and ".join(spelled)
        cluster.title = title[0].upper() + title[1:]


def neighbours(space: Space, cluster: Cluster, count: int = NEIGHBOURS) -> list[tuple[Cluster, float]]:
    if cluster.slot is None:
        return []
    live = space.index(LiveClusters)
    near = live.nearest(live.centroid_at(cluster.slot), count + 1)
    return [(other, cosine) for other, cosine in near if other is not cluster]
