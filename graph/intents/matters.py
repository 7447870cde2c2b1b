"""Finding what a clause may be about, without a scan."""

import numpy as np

from nucleate.graph.intents import tuning
from nucleate.graph.nodes.concern import Concern
from nucleate.graph.nodes.matter import Matter
from nucleate.graph.ordered import Ordered
from nucleate.graph.space import Index
from nucleate.language.gists import LENGTH, Gist, kept_gist
from nucleate.language.vectors import Vector
from nucleate.language.verbs import root_of


def gist_of(matter: Matter) -> Gist:
    """Its own words come first, and then those around it."""
    return kept_gist(matter.words + matter.around)


class Matters(Index[Matter]):
    """By the roots of their words, by their latest event, and by meaning."""

    of = Matter

    def __init__(self) -> None:
        self.by_id: dict[str, Matter] = {}
        self.by_root: dict[str, Ordered] = {}
        self.own_roots: dict[str, set[str]] = {}
        self.by_event: dict[str, set[str]] = {}
        self._filed: dict[str, tuple[set[str], str]] = {}
        self._latest = Ordered()
        self._vectors: dict[str, Vector] = {}
        self._stacked: tuple[list[str], Vector] | None = None

    def put(self, node: Matter) -> None:
        self.drop(node)
        if node.matchable and node.evidence:
            roots, at = set(map(root_of, node.words + node.around)), node.last_at.timestamp()
            self.by_id[node.id], self._filed[node.id] = node, (roots, node.evidence[-1])
            self.by_event.setdefault(node.evidence[-1], set()).add(node.id)
            self.own_roots[node.id] = set(map(root_of, node.words))
            self._latest.put(node.id, at)
            for root in roots:
                self.by_root.setdefault(root, Ordered()).put(node.id, at)

    def drop(self, node: Matter) -> None:
        self._stacked = None
        if self.by_id.pop(node.id, None):
            roots, event_id = self._filed.pop(node.id)
            del self.own_roots[node.id]
            self._vectors.pop(node.id, None)
            self.by_event[event_id].discard(node.id)
            self._latest.put(node.id, None)
            for root in roots:
                self.by_root[root].put(node.id, None)

    def nearest(self, vector: Vector) -> list[tuple[str, float]]:
        """The few of the latest that are closest in meaning, with their cosines."""
        if self._stacked is None:
            ids, known = self._latest.last(tuning.LATEST_BY_MEANING), self._vectors
            self._vectors = {
                each: known[each] if each in known else gist_of(self.by_id[each]).vector for each in ids
            }
            self._stacked = ids, np.array(list(self._vectors.values()))
        ids, vectors = self._stacked
        products = np.vecdot(vectors, vector).tolist() if ids else []
        nearest = sorted(zip(products, ids, strict=True))[-tuning.NEAREST_BY_MEANING :]
        return [(matter_id, product / LENGTH**2) for product, matter_id in nearest]


class Concerns(Index[Concern]):
    """Lightest first."""

    of = Concern

    def __init__(self) -> None:
        self.by_mass = Ordered()

    def put(self, node: Concern) -> None:
        self.by_mass.put(node.id, node.mass.falls_to(1))

    def drop(self, node: Concern) -> None:
        self.by_mass.put(node.id, None)
