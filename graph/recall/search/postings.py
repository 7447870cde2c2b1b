"""Which documents have which words, and which words are near each other in meaning."""

import math
from array import array
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from nucleate.graph.recall.search import tuning
from nucleate.graph.recall.search.columns import (
    ENTRY_BYTES,
    NOBODY,
    ROW_BYTES,
    Column,
    Directions,
    Rows,
    Values,
    best_rows,
    joined,
)
from nucleate.language.embedding.encoder import CACHED_WORDS, Encoder
from nucleate.language.embedding.vectors import Vector
from nucleate.language.lexicon import FUNCTION_WORDS, root_of


@lru_cache(maxsize=CACHED_WORDS)
def key_of(word: str) -> str:
    """What a word is filed under. Function words are kept apart, or "willing" would match "will"."""
    return f" {word}" if word in FUNCTION_WORDS else root_of(word)


class Postings:
    """Each key has a number, in order of first use. Number 0 stands for a key that no document has."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._numbers: dict[str, int] = {}
        self._lists = [array("i")]
        """By number, the rows that have the key."""

        self._latest = Column(np.intc)
        self._is_content = Column(np.bool_)
        self._lengths = Column(np.float32)
        self._documents = self._total_length = self._filed = 0
        self._directions = Directions()
        self._vocabulary = [self._lists[0]]
        """For each row of the directions, its word's list."""

        self.brevity: Values = np.ones(1, np.float32)
        """What a word counts for in each document: a little less in long ones."""

    def add(self, documents: Sequence[Sequence[str]]) -> list[int]:
        """File the words of each next document, and count those of each that have not been used lately."""
        first, count = self._documents + 1, len(documents)
        words = list(chain.from_iterable(documents))
        numbered = np.fromiter(map(self._numbered(words).__getitem__, words), np.int64, len(words))
        pairs = np.sort(numbered * count + np.arange(count).repeat([len(each) for each in documents]))
        numbers, places = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], count)
        rows = (first + places).astype(np.intc)
        before, content = self._file(numbers, rows), self._is_content.values[numbers]
        novel = content & ((before == NOBODY) | (rows - before > tuning.NOVEL_AFTER_DOCUMENTS))

        self._documents += count
        lengths = np.bincount(places[content], minlength=count).clip(max=tuning.LONGEST_DOCUMENT_WORDS)
        self._lengths.extend(lengths.tolist())
        self._total_length += int(lengths.sum())
        mean = max(1.0, self._total_length / self._documents)
        self.brevity = 1 / (1 + tuning.LENGTH_PENALTY * (self._lengths.values / mean - 1))
        novelties: list[int] = np.bincount(places[novel], minlength=count).tolist()
        return novelties

    def _numbered(self, words: Iterable[str]) -> dict[str, int]:
        """The number of each word's key. A new key is given one."""
        numbers, new = {}, []
        for word in dict.fromkeys(words):
            if (key := key_of(word)) not in self._numbers:
                self._numbers[key] = len(self._lists)
                self._lists.append(array("i"))
                new.append(word)
            numbers[word] = self._numbers[key]
        self._latest.extend([NOBODY] * len(new))
        self._is_content.extend([word not in FUNCTION_WORDS for word in new])
        terms = []
        for word in new:
            has_room = len(self._vocabulary) <= tuning.RELATED_VOCABULARY
            if has_room and word.isascii() and word.isalpha() and (term := self._encoder.term(word)):
                self._vocabulary.append(self._lists[numbers[word]])
                terms.append(term)
        self._directions.extend(self._encoder.term_vectors(terms))
        return numbers

    def _file(self, numbers: Rows, rows: NDArray[np.intc]) -> NDArray[np.intc]:
        """Append pairs, sorted by number and then row. For each, give the row before it in its list."""
        bounds = np.flatnonzero(np.diff(numbers, prepend=-1, append=-1))
        starts, stops, packed = bounds[:-1], bounds[1:], rows.tobytes()
        filed = numbers[starts]
        for number, (start, stop) in zip(
            filed.tolist(), pairwise((bounds * ROW_BYTES).tolist()), strict=True
        ):
            self._lists[number].frombytes(packed[start:stop])
        before = np.roll(rows, 1)
        before[starts] = self._latest.values[filed]
        self._latest.values[filed] = rows[stops - 1]
        self._filed += len(rows)
        return before

    def _list_of(self, word: str) -> "array[int]":
        return self._lists[self._numbers.get(key_of(word), 0)]

    def __contains__(self, word: str) -> bool:
        return key_of(word) in self._numbers

    def count(self, word: str) -> int:
        return len(self._list_of(word))

    def rows(self, word: str) -> Rows:
        return joined([self._list_of(word)])

    def rarity(self, word: str) -> float:
        """BM25's inverse document frequency, scaled so that a word used once or never has 1."""
        documents = self._documents + 1
        count = max(1, self.count(word))
        return math.log(documents / (count - 0.5)) / math.log(documents / 0.5)

    def nearness(self, vectors: Vector) -> Values:
        """For each vector and each document, how near the document's nearest word is, from 0 to 1."""
        found = np.zeros((len(vectors), self._documents + 1), np.float32)
        cosines = self._directions.cosines(vectors)
        scaled = (cosines - tuning.UNRELATED_COSINE) / (tuning.SYNONYM_COSINE - tuning.UNRELATED_COSINE)
        for by_document, by_word in zip(found, scaled, strict=True):
            nearest = best_rows(by_word, tuning.RELATED_WORDS)
            lists = [self._vocabulary[number] for number in nearest.tolist()]
            np.maximum.at(by_document, joined(lists), by_word[nearest].repeat([len(each) for each in lists]))
        return np.minimum(found, 1, out=found)

    @property
    def nbytes(self) -> int:
        lists = ENTRY_BYTES * len(self._lists) + ROW_BYTES * self._filed
        return lists + self._lengths.nbytes + self.brevity.nbytes + self._directions.nbytes
