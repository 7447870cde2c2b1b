"""Compare two short lists of words, by their roots and by the packaged word vectors."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from itertools import filterfalse
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nucleate.language.embedding.encoder import hashed_embedding
from nucleate.language.embedding.vectors import Vector
from nucleate.language.lexicon import EMPTY_WORDS, root_of, word_list
from nucleate.language.network import WEIGHT_STEP, load_weights, word_rows
from nucleate.language.text import LONGEST_WORD, split_words

DIMENSIONS = 96
LENGTH = 200
"""The length of every vector. Its components are whole numbers, so products are exact."""

WEIGHT_STEPS = 255
MOST_WORDS = 30
CACHED_WORDS = 1 << 15
CACHED_BAGS = 2048

SATURATED_LOG_ODDS = 3.0
"""At these log odds topicality reaches 1, and at their negative 0."""

UNKNOWN_TOPICALITY = 0.5
NUMBER_TOPICALITY = 0.1
REACTIONS = word_list("reactions")
CONTRACTIONS = ("'ve", "'d", "'ll", "'re", "n't")

ENDINGS = {"es": 1.0, "ing": 1.0, "ed": 0.5, "er": 1.0, "est": 0.5, "en": 0.5, "ly": 0.0, "ally": 0.0}
"""The share of its base's topicality that a word with each ending keeps."""

SHORTEST_BASE = 4

NEGATED = re.compile(r"(?:un|non|dis|anti|im(?=[mp])|il(?=l)|ir(?=r)|in)([a-z]{4,})")


class BagEmbedding(NamedTuple):
    weights: dict[str, float]
    """How informative each root is, from 0 to 1."""

    rows: Vector
    """For each word, its direction times its weight."""

    vector: Vector

    def cosine(self, other: "BagEmbedding") -> float:
        return float(self.vector.dot(other.vector)) / LENGTH**2

    def best_matches(self, other: "BagEmbedding") -> list[float]:
        """For each of the other's words, its best match here: their cosine times both weights."""
        if not self.weights or not other.weights:
            return [0.0] * len(other.rows)
        best: list[float] = np.maximum.reduce(other.rows.dot(self.rows.T), axis=1).tolist()
        return [product / LENGTH**2 for product in best]


EMPTY_BAG = BagEmbedding({}, np.zeros((0, DIMENSIONS), np.float32), np.zeros(DIMENSIONS, np.float32))


def content_words(tokens: Iterable[str]) -> tuple[str, ...]:
    """The lower-case words that say something about a topic, once each, in order."""
    kept = [
        each.removesuffix("'s")
        for each in filterfalse(EMPTY_WORDS.__contains__, tokens)
        if each[0].isalnum() and len(each) <= LONGEST_WORD
    ]
    return tuple(dict.fromkeys(kept))


def content_words_in(text: str) -> tuple[str, ...]:
    return content_words(split_words(text))


@cache
def _rows() -> dict[str, int]:
    return word_rows(load_weights("topics"))


def _row(word: str) -> int | None:
    return _rows().get(word, _rows().get(word.removesuffix("s")))


def vector_of(word: str) -> NDArray[np.int8] | None:
    """The packaged vector of a common English word."""
    return None if (row := _row(word)) is None else load_weights("topics")["vectors"][row]


@lru_cache(maxsize=CACHED_WORDS)
def _embed(word: str) -> tuple[str, float, bytes]:
    table, row = load_weights("topics"), _row(word)
    if row is None:
        weight, hashed = hashed_embedding(word)
        direction = np.sign(hashed[:DIMENSIONS]) * (LENGTH / math.sqrt(DIMENSIONS))
    else:
        weight, direction = int(table["weights"][row]) / WEIGHT_STEPS, table["vectors"][row]
    return root_of(word), weight, np.rint(direction * weight).astype(np.float32).tobytes()


def word_similarity(ones: Sequence[str], others: Sequence[str]) -> float:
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
    return _embed(word)[1]


def bag_embedding(words: Sequence[str]) -> BagEmbedding:
    if not words:
        return EMPTY_BAG
    roots, weights, packed = zip(*map(_embed, words[:MOST_WORDS]), strict=True)
    rows: Vector = np.ndarray((len(packed), DIMENSIONS), np.float32, b"".join(packed))
    total = np.add.reduce(rows).astype(np.float64)
    total *= LENGTH / (math.sqrt(total.dot(total)) or 1)
    return BagEmbedding(dict(zip(roots, weights, strict=True)), rows, np.rint(total).astype(np.float32))


cached_bag_embedding = lru_cache(maxsize=CACHED_BAGS)(bag_embedding)


@cache
def _vague() -> frozenset[str]:
    return frozenset(load_weights("subjects")["vague"].tobytes().decode().split())


@lru_cache(maxsize=CACHED_WORDS)
def topicality(word: str) -> float:
    """How likely a lower-case word is to name a topic, from 0 to 1. A rare or foreign word gets one half."""
    if word in _vague() or word in REACTIONS or word.endswith(CONTRACTIONS):
        return 0.0
    if (vector := vector_of(word)) is None:
        return NUMBER_TOPICALITY if word[0].isdigit() else _topicality_of_base(word)
    weights = load_weights("subjects")
    odds = (int(weights["direction"] @ vector) / LENGTH + int(weights["bias"][0])) * WEIGHT_STEP
    return min(1.0, max(0.0, (1 + odds / SATURATED_LOG_ODDS) / 2))


def _topicality_of_base(word: str) -> float:
    """A rare form of a common word is no more topical than that word: "tougher" goes by "tough"."""
    for ending, share in ENDINGS.items():
        if word.endswith(ending) and len(cut := word.removesuffix(ending)) >= SHORTEST_BASE:
            for base in (cut, f"{cut}e", f"{cut[:-1]}y" if cut[-1] == "i" else cut):
                if base in EMPTY_WORDS or base in REACTIONS:
                    return 0.0
                if vector_of(base) is not None:
                    return min(UNKNOWN_TOPICALITY, share * topicality(base))
    return (
        min(UNKNOWN_TOPICALITY, topicality(word[:-1]))
        if word.endswith("s") and len(word) > SHORTEST_BASE
        else UNKNOWN_TOPICALITY
    )


@lru_cache(maxsize=CACHED_WORDS)
def _negates(word: str) -> str | None:
    found = NEGATED.fullmatch(word)
    return found[1] if found and vector_of(found[1]) is not None else None


def opposed(ones: Collection[str], others: Collection[str]) -> bool:
    """Whether one side has only "unhealthy", say, where the other has only "healthy"."""
    for negative, positive in ((ones, others), (others, ones)):
        for word in negative:
            if (
                (base := _negates(word))
                and base in positive
                and base not in negative
                and word not in positive
            ):
                return True
    return False
