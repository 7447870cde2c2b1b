"""Words to a vector: a weighted sum of one direction a word."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nucleate.language.vectors import DIMENSIONS, Vector, direction_of, directions_of
from nucleate.language.wordlists import EMPTY_WORDS
from nucleate.schemas.errors import NucleateError

CACHED_WORDS = 1 << 15
WEIGHT_STEPS = 8
"""Extra resolution for a weighted direction, so that light words survive rounding."""


class EncoderError(NucleateError):
    """The encoder is unavailable, or is not the one that a store was folded with."""


class Term(NamedTuple):
    """A word that says something about a topic."""

    word: str
    weight: float
    weighted: bytes


class Encoder(ABC):
    """Gives each word a direction, and a weight from 0 to 1 for how much it tells."""

    name: str
    fingerprint: str
    """Its name and version. Vectors under different fingerprints cannot be compared."""

    def __init__(self) -> None:
        self._term = lru_cache(maxsize=CACHED_WORDS)(self._look_up)

    @abstractmethod
    def _meaning(self, word: str) -> tuple[float, Vector]:
        """The word's weight and direction."""

    def _look_up(self, word: str) -> Term:
        word = word.removesuffix("'s")
        weight, direction = self._meaning(word)
        return Term(word, weight, np.rint(direction * (weight * WEIGHT_STEPS)).astype("<i2").tobytes())

    def term(self, word: str) -> Term | None:
        """None for a word that tells nothing."""
        return None if word in EMPTY_WORDS else self._term(word)

    def terms(self, words: Sequence[str]) -> list[Term]:
        """The telling words among `words`, once each, in order."""
        return list(map(self._term, dict.fromkeys(filterfalse(EMPTY_WORDS.__contains__, words))))

    def vector(self, terms: Sequence[Term]) -> Vector:
        """The direction of the terms together."""
        return direction_of(np.add.reduce(_weighted(terms), dtype=np.int32))

    def vectors(self, texts: Sequence[Sequence[Term]]) -> Vector:
        """A row with the `vector` of each."""
        sums = np.empty((len(texts), DIMENSIONS), np.int32)
        for total, terms in zip(sums, texts, strict=True):
            np.add.reduce(_weighted(terms), dtype=np.int32, out=total)
        return directions_of(sums)

    def term_vectors(self, terms: Sequence[Term]) -> Vector:
        """A row with the `vector` of each term alone."""
        return directions_of(_weighted(terms))


def _weighted(terms: Sequence[Term]) -> NDArray[np.int16]:
    return np.ndarray((len(terms), DIMENSIONS), "<i2", b"".join([term.weighted for term in terms]))
