"""Embed a text as the weighted sum of its words' vectors."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b, shake_128
from itertools import filterfalse
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from nucleate.language.embedding.vectors import DIMENSIONS, Vector, direction_of, directions_of
from nucleate.language.lexicon import EMPTY_WORDS, stem
from nucleate.schemas.contract import NucleateError

CACHED_WORDS = 1 << 15
WEIGHT_STEPS = 8
"""Extra resolution for a weighted direction, so that light words survive rounding."""

FULL_WEIGHT_BYTES = 5
"""Short words are common in every language, so weight rises with length up to here."""

NUMBER_WEIGHT = 0.2

FIRST_WORD_PIECE = 1996
"""The vocabulary lists single characters first, and from here on words, commonest first."""

HALF_WEIGHT_RANK = 900
"""Weight is a / (a + frequency) with a = 1e-4. By Zipf's law that is one half at about this rank."""

LETTER_WEIGHT = 0.2


class EncoderError(NucleateError):
    """The encoder is unavailable, or is not the one that a store was folded with."""


class Term(NamedTuple):
    """A word that says something about a topic."""

    word: str
    weight: float
    weighted: bytes


class Encoder(ABC):
    """Gives each word a direction, and a weight from 0 to 1 for how informative it is."""

    name: str
    fingerprint: str
    """Its name and version. Vectors under different fingerprints cannot be compared."""

    def __init__(self) -> None:
        self._term = lru_cache(maxsize=CACHED_WORDS)(self._look_up)

    @abstractmethod
    def _embed(self, word: str) -> tuple[float, Vector]:
        """The word's weight and direction."""

    def _look_up(self, word: str) -> Term:
        word = word.removesuffix("'s")
        weight, direction = self._embed(word)
        return Term(word, weight, np.rint(direction * (weight * WEIGHT_STEPS)).astype("<i2").tobytes())

    def term(self, word: str) -> Term | None:
        """None for a stop word."""
        return None if word in EMPTY_WORDS else self._term(word)

    def terms(self, words: Sequence[str]) -> list[Term]:
        """The content words among `words`, once each, in order."""
        return list(map(self._term, dict.fromkeys(filterfalse(EMPTY_WORDS.__contains__, words))))

    def vector(self, terms: Sequence[Term]) -> Vector:
        """The direction of the weighted sum of the terms."""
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


def hashed_embedding(word: str) -> tuple[float, Vector]:
    """A weight from the word's length, and a direction drawn from a hash of its stem."""
    bits = np.unpackbits(np.frombuffer(shake_128(stem(word).encode()).digest(DIMENSIONS // 8), np.uint8))
    weight = NUMBER_WEIGHT if word[0].isdigit() else min(1.0, len(word.encode()) / FULL_WEIGHT_BYTES)
    return weight, direction_of(bits.astype(np.int32) * 2 - 1)


class LexicalEncoder(Encoder):
    name = "lexical"
    fingerprint = "lexical:1"

    def _embed(self, word: str) -> tuple[float, Vector]:
        return hashed_embedding(word)


class MiniLMEncoder(Encoder):
    name = "minilm"

    def __init__(self, table: NDArray[np.int8], tokenizer: str) -> None:
        super().__init__()
        self.fingerprint = f"minilm:{blake2b(table.data, digest_size=6).hexdigest()}"
        self.table = table
        self.tokenizer = Tokenizer.from_str(tokenizer)
        self.tokenizer.no_padding()

    def _embed(self, word: str) -> tuple[float, Vector]:
        if word[:1].isdigit() or not (pieces := self._pieces(word)):
            return hashed_embedding(word)
        if len(pieces) > 1:
            return 1.0, direction_of(np.add.reduce(self.table[pieces], dtype=np.int32))
        rank = pieces[0] - FIRST_WORD_PIECE + 1
        weight = rank / (rank + HALF_WEIGHT_RANK) if rank > 0 else LETTER_WEIGHT
        return weight, direction_of(self.table[pieces[0]])

    def _pieces(self, word: str) -> list[int]:
        """Token ids, or none for other scripts: the table has only their letters, so words look alike."""
        if word.isascii() and word.isalpha() and (whole := self.tokenizer.token_to_id(word)) is not None:
            return [whole]
        encoded = self.tokenizer.encode(word, add_special_tokens=False)
        spelled = "".join(encoded.tokens)
        return list(encoded.ids) if spelled.isascii() and "[UNK]" not in spelled else []
