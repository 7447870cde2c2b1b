"""Comparing a few words with a few others, by their roots and by packaged topical vectors.

It needs no encoder, so intents are the same under either.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import filterfalse
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nucleate.language.lexical import hashed_meaning
from nucleate.language.network import stored_weights
from nucleate.language.vectors import Vector
from nucleate.language.verbs import root_of
from nucleate.language.wordlists import EMPTY_WORDS
from nucleate.language.words import LONGEST_WORD, split_words

DIMENSIONS = 96
LENGTH = 200
"""Of a vector. Its components are whole numbers, so products are exact."""

WEIGHT_STEPS = 255
MOST_WORDS = 30
CACHED_WORDS = 1 << 15
CACHED_GISTS = 2048


class Gist(NamedTuple):
    weights: dict[str, float]
    """How much each root tells, from 0 to 1."""

    rows: Vector
    """For each word, its direction times its weight."""

    vector: Vector

    def cosine(self, other: "Gist") -> float:
        return float(self.vector.dot(other.vector)) / LENGTH**2

    def likeness(self, other: "Gist") -> list[float]:
        """For each of the other's words, its best match here: their cosine times both weights."""
        if not self.weights or not other.weights:
            return [0.0] * len(other.rows)
        best: list[float] = np.maximum.reduce(other.rows.dot(self.rows.T), axis=1).tolist()
        return [product / LENGTH**2 for product in best]


NO_GIST = Gist({}, np.zeros((0, DIMENSIONS), np.float32), np.zeros(DIMENSIONS, np.float32))


def telling(tokens: Iterable[str]) -> tuple[str, ...]:
    """The lower-case words that say something about a topic, once each, in order."""
    kept = [
        each.removesuffix("'s")
        for each in filterfalse(EMPTY_WORDS.__contains__, tokens)
        if each[0].isalnum() and len(each) <= LONGEST_WORD
    ]
    return tuple(dict.fromkeys(kept))


def telling_in(text: str) -> tuple[str, ...]:
    return telling(split_words(text))


@cache
def _rows() -> dict[str, int]:
    return {
        word: row for row, word in enumerate(stored_weights("topics")["words"].tobytes().decode().split("\n"))
    }


def _row(word: str) -> int | None:
    return _rows().get(word, _rows().get(word.removesuffix("s")))


def vector_of(word: str) -> NDArray[np.int8] | None:
    """The packaged vector of a common English word."""
    return None if (row := _row(word)) is None else stored_weights("topics")["vectors"][row]


@lru_cache(maxsize=CACHED_WORDS)
def _meaning(word: str) -> tuple[str, float, bytes]:
    table, row = stored_weights("topics"), _row(word)
    if row is None:
        weight, hashed = hashed_meaning(word)
        direction = np.sign(hashed[:DIMENSIONS]) * (LENGTH / math.sqrt(DIMENSIONS))
    else:
        weight, direction = int(table["weights"][row]) / WEIGHT_STEPS, table["vectors"][row]
    return root_of(word), weight, np.rint(direction * weight).astype(np.float32).tobytes()


def closeness(ones: Sequence[str], others: Sequence[str]) -> float:
    """The cosine of the closest two words, one from each side. It is 1 for two with the same root."""
    if not {*map(root_of, ones)}.isdisjoint(map(root_of, others)):
        return 1.0
    ours, theirs = (
        [vector for vector in map(vector_of, side) if vector is not None] for side in (ones, others)
    )
    if not ours or not theirs:
        return 0.0
    return int((np.array(ours, np.int32) @ np.array(theirs, np.int32).T).max()) / LENGTH**2


def weight_of(word: str) -> float:
    return _meaning(word)[1]


def gist(words: Sequence[str]) -> Gist:
    if not words:
        return NO_GIST
    roots, weights, packed = zip(*map(_meaning, words[:MOST_WORDS]), strict=True)
    rows: Vector = np.ndarray((len(packed), DIMENSIONS), np.float32, b"".join(packed))
    total = np.add.reduce(rows).astype(np.float64)
    total *= LENGTH / (math.sqrt(total.dot(total)) or 1)
    return Gist(dict(zip(roots, weights, strict=True)), rows, np.rint(total).astype(np.float32))


kept_gist = lru_cache(maxsize=CACHED_GISTS)(gist)
