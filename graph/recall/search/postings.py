"""The inverted index: which documents have each word, and which words are close in meaning."""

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
    NO_ROW,
    ROW_BYTES,
    Column,
    Rows,
    Values,
    VectorColumn,
    best_rows,
    joined,
)
from nucleate.language.embedding.encoder import CACHED_WORDS, Encoder
from nucleate.language.embedding.vectors import Vector
from nucleate.language.lexicon import FUNCTION_WORDS, root_of


@lru_cache(maxsize=CACHED_WORDS)
def key_of(word: str) -> str:
    """Return a word's key in the index. Function words are not stemmed, or "willing" would match "will"."""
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
        self._documents = self._total_length = self._posting_count = 0
        self._word_vectors = VectorColumn()
        self._vocabulary = [self._lists[0]]
        """For each row of `_word_vectors`, the posting list of that word."""

        self.length_factor: Values = np.ones(1, np.float32)
        """The weight of a word in each document, which is a little lower in long documents."""

    def add(self, documents: Sequence[Sequence[str]]) -> list[int]:
        """Index the next documents. For each, return how many of its words have not been used lately."""
        first, count = self._documents + 1, len(documents)
        words = list(chain.from_iterable(documents))
        numbered = np.fromiter(map(self._numbered(words).__getitem__, words), np.int64, len(words))
        pairs = np.sort(numbered * count + np.arange(count).repeat([len(each) for each in documents]))
        numbers, places = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], count)
        rows = (first + places).astype(np.intc)
        before, content = self._append(numbers, rows), self._is_content.values[numbers]
        novel = content & ((before == NO_ROW) | (rows - before > tuning.NOVEL_AFTER_DOCUMENTS))

        self._documents += count
        lengths = np.bincount(places[content], minlength=count).clip(max=tuning.LONGEST_DOCUMENT_WORDS)
        self._lengths.extend(lengths.tolist())
        self._total_length += int(lengths.sum())
        mean = max(1.0, self._total_length / self._documents)
        self.length_factor = 1 / (1 + tuning.LENGTH_PENALTY * (self._lengths.values / mean - 1))
        novelties: list[int] = np.bincount(places[novel], minlength=count).tolist()
        return novelties

    def _numbered(self, words: Iterable[str]) -> dict[str, int]:
        """Return the number of each word's key, adding the keys that are new."""
        numbers, new = {}, []
        for word in dict.fromkeys(words):
            if (key := key_of(word)) not in self._numbers:
                self._numbers[key] = len(self._lists)
                self._lists.append(array("i"))
                new.append(word)
            numbers[word] = self._numbers[key]
        self._latest.extend([NO_ROW] * len(new))
        self._is_content.extend([word not in FUNCTION_WORDS for word in new])
        terms = []
        for word in new:
            has_room = len(self._vocabulary) <= tuning.RELATED_VOCABULARY
            if has_room and word.isascii() and word.isalpha() and (term := self._encoder.term(word)):
                self._vocabulary.append(self._lists[numbers[word]])
                terms.append(term)
        self._word_vectors.extend(self._encoder.term_vectors(terms))
        return numbers

    def _append(self, numbers: Rows, rows: NDArray[np.intc]) -> NDArray[np.intc]:
        """Append pairs that are sorted by number and row. For each, return the previous row in its list."""
        bounds = np.flatnonzero(np.diff(numbers, prepend=-1, append=-1))
        starts, stops, packed = bounds[:-1], bounds[1:], rows.tobytes()
        touched = numbers[starts]
        for number, (start, stop) in zip(
            touched.tolist(), pairwise((bounds * ROW_BYTES).tolist()), strict=True
        ):
            self._lists[number].frombytes(packed[start:stop])
        before = np.roll(rows, 1)
        before[starts] = self._latest.values[touched]
        self._latest.values[touched] = rows[stops - 1]
        self._posting_count += len(rows)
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

    def relatedness(self, vectors: Vector) -> Values:
        """For each vector and each document, return how close the document's closest word is, from 0 to 1."""
        found = np.zeros((len(vectors), self._documents + 1), np.float32)
        cosines = self._word_vectors.cosines(vectors)
        scaled = (cosines - tuning.UNRELATED_COSINE) / (tuning.SYNONYM_COSINE - tuning.UNRELATED_COSINE)
        for by_document, by_word in zip(found, scaled, strict=True):
            nearest = best_rows(by_word, tuning.RELATED_WORDS)
            lists = [self._vocabulary[number] for number in nearest.tolist()]
            np.maximum.at(by_document, joined(lists), by_word[nearest].repeat([len(each) for each in lists]))
        return np.minimum(found, 1, out=found)

    @property
    def nbytes(self) -> int:
        lists = ENTRY_BYTES * len(self._lists) + ROW_BYTES * self._posting_count
        return lists + self._lengths.nbytes + self.length_factor.nbytes + self._word_vectors.nbytes
