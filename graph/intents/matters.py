"""Finding what a clause may be about, without a scan."""

from typing import NamedTuple

import numpy as np

from nucleate.graph.indexes import Sorted
from nucleate.graph.intents import tuning
from nucleate.graph.intents.likeness import wording_of
from nucleate.graph.nodes.concern import Concern
from nucleate.graph.nodes.matter import Matter
from nucleate.graph.ordered import Ordered
from nucleate.graph.space import Index
from nucleate.language.gists import LENGTH
from nucleate.language.vectors import Vector
from nucleate.language.verbs import root_of


class Filing(NamedTuple):
    """All that a matter is found by. A change to anything else leaves it where it is."""

    words: tuple[str, ...]
    around: tuple[str, ...]
    event: str
    seconds: float

    @property
    def roots(self) -> set[str]:
        return set(map(root_of, self.words + self.around))


class Matters(Index[Matter]):
    """By the roots of their words, by their latest event, and by meaning."""

    of = Matter

    def __init__(self) -> None:
        self.by_id: dict[str, Matter] = {}
        self.by_root: dict[str, Ordered] = {}
        self.own_roots: dict[str, set[str]] = {}
        self.by_event: dict[str, set[str]] = {}
        self._filed: dict[str, Filing] = {}
        self._latest = Ordered()
        self._vectors: dict[str, bytes] = {}
        self._stacked: tuple[list[str], Vector] | None = None

    def put(self, node: Matter) -> None:
        if not (node.matchable and node.evidence):
            self.drop(node)
            return
        filing = Filing(node.words, node.around, node.evidence[-1], node.last_at.timestamp())
        if filing != self._filed.get(node.id):
            self.drop(node)
            self._file(node.id, filing)
        self.by_id[node.id] = node

    def _file(self, matter_id: str, filing: Filing) -> None:
        self._filed[matter_id], self._stacked = filing, None
        self.by_event.setdefault(filing.event, set()).add(matter_id)
        self.own_roots[matter_id] = set(map(root_of, filing.words))
        self._latest.place(matter_id, filing.seconds)
        for root in filing.roots:
            if root not in self.by_root:
                self.by_root[root] = Ordered()
            self.by_root[root].place(matter_id, filing.seconds)

    def drop(self, node: Matter) -> None:
        if (filing := self._filed.pop(node.id, None)) is None:
            return
        del self.by_id[node.id], self.own_roots[node.id]
        self._stacked = None
        self._vectors.pop(node.id, None)
        self.by_event[filing.event].discard(node.id)
        if not self.by_event[filing.event]:
            del self.by_event[filing.event]
        self._latest.place(node.id, None)
        for root in filing.roots:
            self.by_root[root].place(node.id, None)
            if not self.by_root[root].pairs:
                del self.by_root[root]

    def sharing(self, roots: set[str]) -> list[Matter]:
        """The latest few with each of these roots, by id."""
        orders = map(self.by_root.__getitem__, roots & self.by_root.keys())
        ids = {each for order in orders for each in order.last(tuning.SHARING_A_WORD)}
        return [self.by_id[each] for each in sorted(ids)]

    def nearest(self, vector: Vector) -> list[tuple[str, float]]:
        """The few of the latest that are closest in meaning, with their cosines."""
        if self._stacked is None:
            ids, known = self._latest.last(tuning.LATEST_BY_MEANING), self._vectors
            self._vectors = {
                each: known.get(each) or wording_of(self.by_id[each]).gist.vector.tobytes() for each in ids
            }
            rows = np.frombuffer(b"".join(self._vectors.values()), np.float32)
            self._stacked = ids, rows.reshape(-1, len(vector))
        ids, vectors = self._stacked
        products = np.vecdot(vectors, vector).tolist()
        nearest = sorted(zip(products, ids, strict=True))[-tuning.NEAREST_BY_MEANING :]
        return [(matter_id, product / LENGTH**2) for product, matter_id in nearest]


class Concerns(Sorted[Concern]):
    """Lightest first."""

    of = Concern

    def key(self, node: Concern) -> float | None:
        return node.mass.falls_to(1)
