"""Finding the open items that a clause may be about without a scan, and how similar each is."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nucleate.graph.core.indexes import EvidenceIndex, SortedIds, SortedIndex
from nucleate.graph.core.space import Index
from nucleate.graph.intents import tuning
from nucleate.graph.intents.intent import Concern, OpenItem, StoredIntent
from nucleate.graph.intents.utterance import Utterance
from nucleate.language.embedding.vectors import Vector
from nucleate.language.embedding.word_bags import CACHED_BAGS, LENGTH, BagEmbedding, bag_embedding
from nucleate.language.lexicon import VERBS, root_of, word_list

VERB_ROOTS = frozenset(map(root_of, VERBS))
HANDIWORK = frozenset(map(root_of, word_list("handiwork")))


class ItemWords(NamedTuple):
    """A matter's words, made ready for comparing."""

    bag_embedding: BagEmbedding
    """Its own words come first, and then those around it."""

    own: dict[str, float]
    """How much each root of its own words tells."""

    own_words: int


def item_words(matter: OpenItem) -> ItemWords:
    return _wording(matter.words, matter.around)


@lru_cache(maxsize=CACHED_BAGS)
def _wording(words: tuple[str, ...], around: tuple[str, ...]) -> ItemWords:
    whole = bag_embedding(words + around)
    return ItemWords(whole, {root: whole.weights.get(root, 0.0) for root in map(root_of, words)}, len(words))


class Similarity(NamedTuple):
    overall: float
    overlap: float
    """The lesser of the shares that each has of the other's words."""

    features: list[float]
    same_words: bool = False
    other_object: bool = False
    """The clause states a task, and it is plainly another."""


def similarity(
    said: Utterance,
    clause: BagEmbedding,
    matter: ItemWords,
    by_root: Mapping[str, SortedIds],
    *,
    restates: bool,
) -> Similarity:
    """`by_root` says which matters have each word."""
    ours, theirs, own = clause.weights, matter.bag_embedding.weights, matter.own
    things = shared = around = rarity = 0.0
    for root in filter(theirs.__contains__, ours):
        rarity = max(rarity, 1 / len(by_root[root].pairs))
        if root in own:
            shared += own[root]
            things += 0 if root in VERB_ROOTS else own[root]
        else:
            around += ours[root]
    beside = [own.get(root, 0.0) for root in said.roots if root in theirs and root not in ours]
    beside_own, all_ours = math.fsum(beside), math.fsum(ours.values()) or 1
    of_theirs, of_ours = shared / (math.fsum(own.values()) or 1), shared / all_ours
    matches, meaning = clause.best_matches(matter.bag_embedding), clause.cosine(matter.bag_embedding)
    near = [*sorted(matches[: matter.own_words], reverse=True), 0.0, 0.0]
    features = [
        min(things, 2),
        min(shared - things, 1),
        min(around, 2),
        min(beside_own, 2),
        min(len(beside), 3) / 2,
        of_theirs,
        of_ours,
        rarity,
        2 * near[0],
        2 * near[1],
        2 * max(matches[matter.own_words :], default=0.0),
        3 * meaning,
        3 * said.bag_embedding.cosine(matter.bag_embedding),
    ]
    overall = things + (around + beside_own) / 2 + near[0] + 2 * meaning
    overlap = min(of_theirs, (shared + around) / all_ours)
    if not restates:
        return Similarity(overall, overlap, features)
    same = min(of_theirs, of_ours) >= tuning.SAME_WORDS_SHARE and _numbers(own) == _numbers(ours)
    return Similarity(overall, overlap, features, same, _is_other_task(own, ours, bool(things)))


def _is_other_task(theirs: dict[str, float], ours: dict[str, float], share_a_thing: bool) -> bool:
    """Each names a thing or a number that the other does not; or "oil the gate" meets "paint the gate"."""
    only_theirs, only_ours = theirs.keys() - ours, ours.keys() - theirs
    if only_theirs - VERB_ROOTS and only_ours - VERB_ROOTS:
        return not share_a_thing or bool(_numbers(theirs) and _numbers(ours) - _numbers(theirs))
    return len(only_theirs) == len(only_ours) == 1 and (only_theirs | only_ours) <= HANDIWORK


def _numbers(roots: dict[str, float]) -> set[str]:
    return set(filter(str.isdigit, roots))


class IndexKeys(NamedTuple):
    """All that a matter is found by. A change to anything else leaves it where it is."""

    words: tuple[str, ...]
    around: tuple[str, ...]
    event: str
    seconds: float

    @property
    def roots(self) -> set[str]:
        return set(map(root_of, self.words + self.around))


class OpenItems(Index[OpenItem]):
    """By the roots of their words, by their latest event, and by meaning."""

    of = OpenItem

    def __init__(self) -> None:
        self.by_id: dict[str, OpenItem] = {}
        self.by_root: dict[str, SortedIds] = {}
        self.own_roots: dict[str, set[str]] = {}
        self.by_event: dict[str, set[str]] = {}
        self._filed: dict[str, IndexKeys] = {}
        self._latest = SortedIds()
        self._vectors: dict[str, bytes] = {}
        self._stacked: tuple[list[str], Vector] | None = None

    def put(self, node: OpenItem) -> None:
        if not (node.matchable and node.evidence):
            self.drop(node)
            return
        filing = IndexKeys(node.words, node.around, node.evidence[-1], node.last_at.timestamp())
        if filing != self._filed.get(node.id):
            self.drop(node)
            self._file(node.id, filing)
        self.by_id[node.id] = node

    def _file(self, matter_id: str, filing: IndexKeys) -> None:
        self._filed[matter_id], self._stacked = filing, None
        self.by_event.setdefault(filing.event, set()).add(matter_id)
        self.own_roots[matter_id] = set(map(root_of, filing.words))
        self._latest.place(matter_id, filing.seconds)
        for root in filing.roots:
            if root not in self.by_root:
                self.by_root[root] = SortedIds()
            self.by_root[root].place(matter_id, filing.seconds)

    def drop(self, node: OpenItem) -> None:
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

    def sharing(self, roots: set[str]) -> list[OpenItem]:
        """The latest few with each of these roots, by id."""
        orders = map(self.by_root.__getitem__, roots & self.by_root.keys())
        ids = {each for order in orders for each in order.last(tuning.SHARING_A_WORD)}
        return [self.by_id[each] for each in sorted(ids)]

    def nearest(self, vector: Vector) -> list[tuple[str, float]]:
        """The few of the latest that are closest in meaning, with their cosines."""
        if self._stacked is None:
            ids, known = self._latest.last(tuning.LATEST_BY_MEANING), self._vectors
            self._vectors = {
                each: known.get(each) or item_words(self.by_id[each]).bag_embedding.vector.tobytes()
                for each in ids
            }
            rows = np.frombuffer(b"".join(self._vectors.values()), np.float32)
            self._stacked = ids, rows.reshape(-1, len(vector))
        ids, vectors = self._stacked
        products = np.vecdot(vectors, vector).tolist()
        nearest = sorted(zip(products, ids, strict=True))[-tuning.NEAREST_BY_MEANING :]
        return [(matter_id, product / LENGTH**2) for product, matter_id in nearest]


class Concerns(SortedIndex[Concern]):
    """Lightest first."""

    of = Concern

    def key(self, node: Concern) -> float | None:
        return node.mass.falls_to(1)


class IntentsByEvidence(EvidenceIndex[StoredIntent]):
    """Only annotations and corrections ask for it, so other spaces never pay for it."""

    of = StoredIntent

    def evidence(self, node: StoredIntent) -> list[str]:
        return node.evidence
