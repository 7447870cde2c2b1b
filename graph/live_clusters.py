"""The bounded set of clusters that an event is compared with."""

import numpy as np

from nucleate.graph import tuning
from nucleate.graph.nodes.cluster import Cluster
from nucleate.graph.space import Index
from nucleate.language.vectors import DIMENSIONS, LENGTH, Vector

FIRST_ROWS = 16


class LiveClusters(Index[Cluster]):
    """Centroids as the rows of one matrix, which grows by doubling so that small spaces stay small."""

    of = Cluster

    def __init__(self) -> None:
        self.by_slot: dict[int, Cluster] = {}
        self._totals: dict[int, bytes] = {}
        self._slots: dict[str, int] = {}
        self._centroids = np.zeros((FIRST_ROWS, DIMENSIONS), np.float32)
        self._ranks = np.full(FIRST_ROWS, -np.inf)
        self._used = 0

    def put(self, node: Cluster) -> None:
        if node.slot is None:
            self.drop(node)
            return
        while node.slot >= len(self._ranks):
            self._centroids = np.concatenate([self._centroids, np.zeros_like(self._centroids)])
            self._ranks = np.concatenate([self._ranks, np.full_like(self._ranks, -np.inf)])
        self.by_slot[node.slot], self._slots[node.id] = node, node.slot
        self._ranks[node.slot] = node.fades_at
        if self._totals.get(node.slot) is not node.total:
            self._centroids[node.slot], self._totals[node.slot] = node.centroid, node.total
        self._used = max(self._used, node.slot + 1)

    def drop(self, node: Cluster) -> None:
        if (slot := self._slots.pop(node.id, None)) is not None:
            del self.by_slot[slot], self._totals[slot]
            self._centroids[slot], self._ranks[slot] = 0, -np.inf

    def centroid_at(self, slot: int) -> Vector:
        centroid: Vector = self._centroids[slot]
        return centroid

    def nearest(self, vector: Vector, count: int) -> list[tuple[Cluster, float]]:
        """The closest few with their cosines, closest first. Unrelated ones may be left out."""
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
        """The lowest free slot or, when none is left, that of the cluster that fades first."""
        slot = int(self._ranks.argmin())
        growing = slot in self.by_slot and len(self._ranks) < tuning.LIVE_CLUSTERS
        return len(self._ranks) if growing else slot
