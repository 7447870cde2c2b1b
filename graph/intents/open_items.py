"""Finding the open items that a clause may be about without a scan, and how similar each is."""

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nucleate.graph.core.indexes import SortedIds, keyed_index, sorted_index
from nucleate.graph.core.space import Index
from nucleate.graph.core.step import Step, cached_per_step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.nodes import Concern, OpenItem, StoredIntent
from nucleate.graph.intents.utterance import Clause, Utterance, turns_before, utterance_of
from nucleate.language.embedding.vectors import Vector
from nucleate.language.embedding.word_bags import (
    CACHED_BAGS,
    LENGTH,
    BagEmbedding,
    bag_embedding,
)
from nucleate.language.lexicon import VERBS, root_of, word_list

VERB_ROOTS = frozenset(map(root_of, VERBS))
MANUAL_VERBS = frozenset(map(root_of, word_list("handiwork")))

CONCERNS = sorted_index(Concern, lambda concern: concern.mass.falls_to(1))
"""The concerns, lowest weight first."""
INTENTS_BY_EVIDENCE = keyed_index(StoredIntent, lambda intent: intent.evidence)


class IndexKeys(NamedTuple):
    """All that an item is indexed by. A change to any other field needs no reindexing."""

    words: tuple[str, ...]
    around: tuple[str, ...]
    event: str
    seconds: float

    @property
    def roots(self) -> set[str]:
        return set(map(root_of, self.words + self.around))


class OpenItems(Index[OpenItem]):
    """The matchable items, by the roots of their words, by their latest event, and by meaning."""

    of = OpenItem

    def __init__(self) -> None:
        self.by_id: dict[str, OpenItem] = {}
        self.by_root: dict[str, SortedIds] = {}
        self.own_roots: dict[str, set[str]] = {}
        self.by_event: dict[str, set[str]] = {}
        self._keys: dict[str, IndexKeys] = {}
        self._latest = SortedIds()
        self._vectors: dict[str, bytes] = {}
        self._stacked: tuple[list[str], Vector] | None = None

    def put(self, node: OpenItem) -> None:
        if not (node.matchable and node.evidence):
            self.drop(node)
            return
        keys = IndexKeys(node.words, node.around, node.evidence[-1], node.last_at.timestamp())
        if keys != self._keys.get(node.id):
            self.drop(node)
            self._add(node.id, keys)
        self.by_id[node.id] = node

    def _add(self, item_id: str, keys: IndexKeys) -> None:
        self._keys[item_id], self._stacked = keys, None
        self.by_event.setdefault(keys.event, set()).add(item_id)
        self.own_roots[item_id] = set(map(root_of, keys.words))
        self._latest.place(item_id, keys.seconds)
        for root in keys.roots:
            if root not in self.by_root:
                self.by_root[root] = SortedIds()
            self.by_root[root].place(item_id, keys.seconds)

    def drop(self, node: OpenItem) -> None:
        if (keys := self._keys.pop(node.id, None)) is None:
            return
        del self.by_id[node.id], self.own_roots[node.id]
        self._stacked = None
        self._vectors.pop(node.id, None)
        self.by_event[keys.event].discard(node.id)
        if not self.by_event[keys.event]:
            del self.by_event[keys.event]
        self._latest.place(node.id, None)
        for root in keys.roots:
            self.by_root[root].place(node.id, None)
            if not self.by_root[root].pairs:
                del self.by_root[root]

    def sharing(self, roots: set[str]) -> list[OpenItem]:
        """For each of these roots, the latest few items that have it, in order of id."""
        orders = map(self.by_root.__getitem__, roots & self.by_root.keys())
        ids = {each for order in orders for each in order.last(tuning.SHARING_A_WORD)}
        return [self.by_id[each] for each in sorted(ids)]

    def nearest(self, vector: Vector) -> list[tuple[str, float]]:
        """The ids of the recent items that are closest in meaning, with their cosines."""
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
        return [(item_id, product / LENGTH**2) for product, item_id in nearest]


class Candidates(NamedTuple):
    clause: Clause
    bag_embedding: BagEmbedding
    items: list[OpenItem]


def candidates_of(step: Step) -> Iterator[Candidates]:
    """For each clause that has an act, the best few items by recent turns, shared words and meaning."""
    message, index = utterance_of(step), step.space.index(OpenItems)
    active = [clause for clause in message.clauses if 1 - clause.acts.none >= tuning.FAINT_PROBABILITY]
    if not active or not index.by_id:
        return
    context = dict.fromkeys(turns_ago(step), 1.0)
    _score_words(context, index, message.roots[: 2 * tuning.CONTEXT_WORDS], tuning.CONTEXT_WEIGHT)
    for clause in sorted(active, key=lambda each: each.acts.none)[: tuning.SEARCHED_CLAUSES]:
        probability, words = 1 - clause.acts.none, message.words_of(clause)[: tuning.CONTEXT_WORDS]
        clear, scores = probability >= tuning.CLEAR_PROBABILITY, dict(context)
        _score_words(scores, index, map(root_of, words), 1 - tuning.CONTEXT_WEIGHT)
        embedding = bag_embedding(words) if clear and words else None
        for item_id, cosine in index.nearest(embedding.vector) if embedding else ():
            scores[item_id] = scores.get(item_id, 0) + cosine
        # People seldom describe a trouble twice in the same words, so it needs a lower score.
        least = tuning.LEAST_CANDIDATE_SCORE / (
            probability + tuning.TROUBLE_BOOST * clause.acts.trouble * clear
        )
        ranked = sorted([(-score, item_id) for item_id, score in scores.items() if score >= least])
        if items := [each for _, key in ranked if _is_recent(each := index.by_id[key], step, clear)]:
            yield Candidates(clause, embedding or bag_embedding(words), items[: tuning.CANDIDATES])


@cached_per_step
def turns_ago(step: Step) -> dict[str, int]:
    """For each item that one of the last few turns mentioned, the number of turns since."""
    by_event = step.space.index(OpenItems).by_event
    return {
        item_id: distance
        for distance, logged in enumerate(turns_before(step))
        for item_id in by_event.get(logged.id, ())
    }


def _score_words(scores: dict[str, float], index: OpenItems, roots: Iterable[str], weight: float) -> None:
    """Add to the score of each item that has one of these roots. A root that many items have adds less."""
    for root in filter(index.by_root.__contains__, roots):
        items = index.by_root[root].pairs
        score = weight / math.sqrt(len(items)) * (0.5 if root in VERB_ROOTS else 1)
        for _, item_id in items[-tuning.LATEST_BY_WORD :]:
            own = root in index.own_roots[item_id]
            scores[item_id] = scores.get(item_id, 0) + (score if own else score * tuning.CONTEXT_WEIGHT)


def _is_recent(item: OpenItem, step: Step, clear: bool) -> bool:
    if not isinstance(item, StoredIntent):
        return clear and step.at - item.fresh_at <= tuning.MATCHABLE_FOR
    return bool(item.rule) or step.at - item.fresh_at <= tuning.MATCHABLE_FOR


class ItemWords(NamedTuple):
    """An item's words, prepared for comparison."""

    bag_embedding: BagEmbedding
    """Its own words come first, and then its context words."""

    own: dict[str, float]
    """The weight of each root of its own words."""

    own_words: int


def item_words(item: OpenItem) -> ItemWords:
    return _item_words(item.words, item.around)


@lru_cache(maxsize=CACHED_BAGS)
def _item_words(words: tuple[str, ...], around: tuple[str, ...]) -> ItemWords:
    whole = bag_embedding(words + around)
    return ItemWords(whole, {root: whole.weights.get(root, 0.0) for root in map(root_of, words)}, len(words))


class Similarity(NamedTuple):
    overall: float
    overlap: float
    """The lesser of the shares that each has of the other's words."""

    features: list[float]
    same_words: bool = False
    other_object: bool = False
    """The clause states a task, and it is clearly a different one."""

    adds_words: bool = False
    """The clause states a task, with a word that the item lacks."""


def similarity(
    message: Utterance,
    clause: BagEmbedding,
    item: ItemWords,
    by_root: Mapping[str, SortedIds],
    *,
    restates: bool,
) -> Similarity:
    """Compare a clause with an item. `by_root` gives the items that have each root, and so its rarity."""
    ours, theirs, own = clause.weights, item.bag_embedding.weights, item.own
    things = shared = around = rarity = 0.0
    for root in filter(theirs.__contains__, ours):
        rarity = max(rarity, 1 / len(by_root[root].pairs))
        if root in own:
            shared += own[root]
            things += 0 if root in VERB_ROOTS else own[root]
        else:
            around += ours[root]
    elsewhere = [own.get(root, 0.0) for root in message.roots if root in theirs and root not in ours]
    elsewhere_own, all_ours = math.fsum(elsewhere), math.fsum(ours.values()) or 1
    of_theirs, of_ours = shared / (math.fsum(own.values()) or 1), shared / all_ours
    matches, meaning = clause.best_matches(item.bag_embedding), clause.cosine(item.bag_embedding)
    near = [*sorted(matches[: item.own_words], reverse=True), 0.0, 0.0]
    features = [
        min(things, 2),
        min(shared - things, 1),
        min(around, 2),
        min(elsewhere_own, 2),
        min(len(elsewhere), 3) / 2,
        of_theirs,
        of_ours,
        rarity,
        2 * near[0],
        2 * near[1],
        2 * max(matches[item.own_words :], default=0.0),
        3 * meaning,
        3 * message.bag_embedding.cosine(item.bag_embedding),
    ]
    overall = things + (around + elsewhere_own) / 2 + near[0] + 2 * meaning
    overlap = min(of_theirs, (shared + around) / all_ours)
    if not restates:
        return Similarity(overall, overlap, features)
    same = min(of_theirs, of_ours) >= tuning.SAME_WORDS_SHARE and _numbers(own) == _numbers(ours)
    adds_words = not ours.keys() <= theirs.keys()
    return Similarity(overall, overlap, features, same, _is_other_task(own, ours, bool(things)), adds_words)


def _is_other_task(theirs: dict[str, float], ours: dict[str, float], share_a_thing: bool) -> bool:
    """Two tasks differ by their object or number, or by a verb such as "oil" and "paint" the gate."""
    only_theirs, only_ours = theirs.keys() - ours, ours.keys() - theirs
    if only_theirs - VERB_ROOTS and only_ours - VERB_ROOTS:
        return not share_a_thing or bool(_numbers(theirs) and _numbers(ours) - _numbers(theirs))
    return len(only_theirs) == len(only_ours) == 1 and (only_theirs | only_ours) <= MANUAL_VERBS


def _numbers(roots: dict[str, float]) -> set[str]:
    return set(filter(str.isdigit, roots))
