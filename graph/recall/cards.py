"""Nodes, searchable by their captions."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np

from nucleate.graph.nodes.base import StoredNode
from nucleate.graph.recall import tuning
from nucleate.graph.search import Match
from nucleate.graph.search.columns import with_room
from nucleate.graph.search.postings import key_of
from nucleate.graph.search.query import Query
from nucleate.graph.space import Index
from nucleate.language.encoder import Encoder, Term
from nucleate.language.vectors import DIMENSIONS, LENGTH
from nucleate.language.words import split_words

CARD_BYTES = 3_000
"""What the cards add to a loaded space, for each of its nodes."""


class Cards(Index[StoredNode]):
    """A change is only noted, and is read at the next search, so the fold pays almost nothing."""

    of = StoredNode

    def __init__(self) -> None:
        self._changed: dict[str, StoredNode | None] = {}
        self._rows: dict[str, int] = {}
        self._ids: list[str] = []
        self._captions: list[str] = []
        self._by_root: dict[str, set[int]] = defaultdict(set)
        self._vectors = np.zeros((0, DIMENSIONS), np.float32)

    def put(self, node: StoredNode) -> None:
        self._changed[node.id] = node

    def drop(self, node: StoredNode) -> None:
        self._changed[node.id] = None

    def _read_changes(self, encoder: Encoder) -> None:
        topics: dict[int, list[Term]] = {}
        for node_id, node in self._changed.items():
            caption, row = node.caption if node else "", self._rows.get(node_id)
            if caption == ("" if row is None else self._captions[row]):
                continue
            row = self._new_row(node_id) if row is None else row
            for word in split_words(self._captions[row]):
                self._by_root[key_of(word)].discard(row)
            for word in (words := split_words(caption)):
                self._by_root[key_of(word)].add(row)
            self._captions[row], topics[row] = caption, encoder.terms(words)
        self._changed.clear()
        if topics:
            self._vectors = with_room(self._vectors, len(self._ids))
            self._vectors[list(topics)] = encoder.vectors(list(topics.values()))

    def _new_row(self, node_id: str) -> int:
        row = self._rows[node_id] = len(self._ids)
        self._ids.append(node_id)
        self._captions.append("")
        return row

    def search(self, query: Query, channels: Collection[str], encoder: Encoder) -> list[Match]:
        """Every node that is relevant, in no fixed order."""
        self._read_changes(encoder)
        sought = [each for each in query.sought if each.telling]
        shares, total = defaultdict[int, float](float), sum(each.weight for each in sought)
        for each in sought if "words" in channels else ():
            for row in self._by_root.get(key_of(each.word), ()):
                shares[row] += each.weight / total
        cosines = np.zeros(len(self._ids))
        if "meaning" in channels:
            vector = encoder.vector(encoder.terms([each.word for each in sought]))
            cosines[:] = np.vecdot(self._vectors[: len(self._ids)], vector) / LENGTH**2
        relevant = {row for row, share in shares.items() if share >= tuning.LEAST_SHARE}
        relevant.update((cosines >= tuning.LEAST_COSINE).nonzero()[0].tolist())
        measures = ("words" in channels) + ("meaning" in channels) or 1
        return [self._match(row, shares[row], cosines.item(row), measures) for row in relevant]

    def _match(self, row: int, share: float, cosine: float, measures: int) -> Match:
        score = (share + min(max(cosine / tuning.FULL_COSINE, 0), 1)) / measures
        return Match(self._ids[row], score, share > 0, cosine >= tuning.AGREEING_COSINE)
