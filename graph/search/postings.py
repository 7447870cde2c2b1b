"""Which documents have which words, and which words are near each other in meaning."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from nucleate.graph.search import tuning
from nucleate.graph.search.columns import Column, Directions, RowLists, Rows, Values, best_rows
from nucleate.language.encoder import CACHED_WORDS, Encoder
from nucleate.language.vectors import Vector
from nucleate.language.verbs import root_of
from nucleate.language.wordlists import FUNCTION_WORDS


@lru_cache(maxsize=CACHED_WORDS)
def key_of(word: str) -> str:
    """What a word is filed under. Function words are kept apart, or "willing" would match "will"."""
    return f" {word}" if word in FUNCTION_WORDS else root_of(word)


class Postings:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._lists = RowLists()
        self._lengths = Column(np.float32)
        self._documents = 0
        self._total_length = self._filed = 0
        self._vocabulary = [""]
        self._directions = Directions()

    def add(self, words: Iterable[str]) -> int:
        """File the next document's words, and count those that have not been used lately."""
        row = self._documents = self._documents + 1
        length = novel = 0
        for word in dict.fromkeys(words):
            key = key_of(word)
            rows = self._lists[key]
            if not rows:
                self._learn(key, word)
            elif rows[-1] == row:
                continue
            if word not in FUNCTION_WORDS:
                length += 1
                novel += not rows or row - rows[-1] > tuning.NOVEL_AFTER_DOCUMENTS
            rows.append(row)
            self._filed += 1
        self._lengths.append(length)
        self._total_length += length
        return novel

    def _learn(self, key: str, word: str) -> None:
        has_room = len(self._vocabulary) <= tuning.RELATED_VOCABULARY
        if has_room and word.isascii() and word.isalpha() and (terms := self._encoder.terms([word])):
            self._vocabulary.append(key)
            self._directions.append(self._encoder.vector(terms))

    def __contains__(self, word: str) -> bool:
        return key_of(word) in self._lists

    def count(self, word: str) -> int:
        return self._lists.count(key_of(word))

    def rows(self, word: str) -> Rows:
        return self._lists.rows(key_of(word))

    def rarity(self, word: str) -> float:
        """BM25's inverse document frequency, scaled so that a word used once or never has 1."""
        documents = self._documents + 1
        count = max(1, self.count(word))
        return math.log(documents / (count - 0.5)) / math.log(documents / 0.5)

    def brevity(self) -> Values:
        """What a word counts for in each document: a little less in long ones."""
        mean = max(1.0, self._total_length / self._documents)
        return 1 / (1 + tuning.LENGTH_PENALTY * (self._lengths.values / mean - 1))

    def nearness(self, vectors: Vector) -> Values:
        """For each vector and each document, how near the document's nearest word is, from 0 to 1."""
        found = np.zeros((len(vectors), self._documents + 1), np.float32)
        cosines = self._directions.cosines(vectors)
        scaled = (cosines - tuning.UNRELATED_COSINE) / (tuning.SYNONYM_COSINE - tuning.UNRELATED_COSINE)
        for by_document, by_word in zip(found, scaled, strict=True):
            nearest = best_rows(by_word, tuning.RELATED_WORDS)
            keys = [self._vocabulary[number] for number in nearest.tolist()]
            strengths = np.minimum(by_word[nearest], 1).repeat([self._lists.count(key) for key in keys])
            np.maximum.at(by_document, self._lists.rows(*keys), strengths)
        return found

    @property
    def nbytes(self) -> int:
        lists = RowLists.bytes_for(len(self._lists), self._filed)
        return lists + self._lengths.nbytes + self._directions.nbytes
