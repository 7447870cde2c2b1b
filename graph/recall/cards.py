"""Nodes, searchable by their captions."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np

from nucleate.graph.nodes.base import StoredNode
from nucleate.graph.recall import tuning
from nucleate.graph.search import Match
from nucleate.graph.search.postings import key_of
from nucleate.graph.search.query import Query
from nucleate.graph.space import Index
from nucleate.language.encoder import Encoder
from nucleate.language.vectors import DIMENSIONS, LENGTH, Vector
from nucleate.language.words import split_words

FIRST_ROWS = 16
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
        self._vectors = np.zeros((FIRST_ROWS, DIMENSIONS), np.float32)

    def put(self, node: StoredNode) -> None:
        self._changed[node.id] = node

    def drop(self, node: StoredNode) -> None:
        self._changed[node.id] = None

    def _read_changes(self, encoder: Encoder) -> None:
        for node_id, node in self._changed.items():
            caption, row = node.caption if node else "", self._rows.get(node_id)
            if caption == ("" if row is None else self._captions[row]):
                continue
            row = self._new_row(node_id) if row is None else row
            for word in split_words(self._captions[row]):
                self._by_root[key_of(word)].discard(row)
            for word in (words := split_words(caption)):
                self._by_root[key_of(word)].add(row)
            self._captions[row], self._vectors[row] = caption, encoder.vector(encoder.terms(words))
        self._changed.clear()

    def _new_row(self, node_id: str) -> int:
        row = self._rows[node_id] = len(self._ids)
        self._ids.append(node_id)
        self._captions.append("")
        if row == len(self._vectors):
            self._vectors = np.concatenate([self._vectors, np.zeros_like(self._vectors)])
        return row

    def search(self, query: Query, channels: Collection[str], encoder: Encoder) -> list[Match]:
        """Every node that is relevant, in no fixed order."""
        self._read_changes(encoder)
        sought = [each for each in query.sought if each.telling]
        shares, total = np.zeros(len(self._ids)), sum(each.weight for each in sought)
        for each in sought if "words" in channels else ():
            shares[list(self._by_root.get(key_of(each.word), ()))] += each.weight / total
        cosines = np.zeros(len(self._ids))
        if "meaning" in channels:
            cosines = self._cosines(encoder.vector(encoder.terms([each.word for each in sought])))
        measures = ("words" in channels) + ("meaning" in channels) or 1
        scores = (shares + np.clip(cosines / tuning.FULL_COSINE, 0, 1)) / measures
        return [
            Match(
                self._ids[row],
                float(scores[row]),
                bool(shares[row]),
                bool(cosines[row] >= tuning.AGREEING_COSINE),
            )
            for row in np.flatnonzero(
                (shares >= tuning.LEAST_SHARE) | (cosines >= tuning.LEAST_COSINE)
            ).tolist()
        ]

    def _cosines(self, vector: Vector) -> np.ndarray[tuple[int], np.dtype[np.float64]]:
        return np.asarray(np.vecdot(self._vectors[: len(self._ids)], vector) / LENGTH**2, np.float64)
