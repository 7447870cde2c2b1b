"""An encoder that needs no model: texts are alike only where they share stems."""

from hashlib import shake_128

import numpy as np

from nucleate.language.encoder import Encoder
from nucleate.language.vectors import DIMENSIONS, Vector, direction_of
from nucleate.language.words import stem

TELLING_BYTES = 5
"""Short words are common in every language, so weight rises with length up to here."""

NUMBER_WEIGHT = 0.2


def hashed_meaning(word: str) -> tuple[float, Vector]:
    """A weight from the word's length, and a direction drawn from a hash of its stem."""
    bits = np.unpackbits(np.frombuffer(shake_128(stem(word).encode()).digest(DIMENSIONS // 8), np.uint8))
    weight = NUMBER_WEIGHT if word[0].isdigit() else min(1.0, len(word.encode()) / TELLING_BYTES)
    return weight, direction_of(bits.astype(np.int32) * 2 - 1)


class LexicalEncoder(Encoder):
    name = "lexical"
    fingerprint = "lexical:1"

    def _meaning(self, word: str) -> tuple[float, Vector]:
        return hashed_meaning(word)
