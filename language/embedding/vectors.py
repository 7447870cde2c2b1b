"""Vectors of whole numbers.

Components stay within ±127 and are held as float32. Every product and partial sum is then a whole
number below 2**24, so a dot product is exact whichever BLAS kernel adds it up, in whatever order.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]

DIMENSIONS = 384
LENGTH = 400
"""The length that every vector is scaled to. It leaves six standard deviations below the limit."""

LIMIT = 127
_HIGHEST, _LOWEST = np.float32(LIMIT), np.float32(-LIMIT)
SCALED_AT_ONCE = 64
"""So many rows stay in the processor's cache from one step to the next."""


def length_of(whole_numbers: NDArray[Any]) -> float:
    """The Euclidean length, from an exact sum."""
    wide = whole_numbers.astype(np.float64)
    return math.sqrt(wide.dot(wide))


def direction_of(whole_numbers: NDArray[Any]) -> Vector:
    """Scale to `LENGTH` and round. Zero stays zero."""
    wide = whole_numbers.astype(np.float64)
    wide *= LENGTH / (math.sqrt(wide.dot(wide)) or 1)
    scaled: Vector = np.rint(wide, out=wide).astype(np.float32)
    return np.maximum(np.minimum(scaled, _HIGHEST, out=scaled), _LOWEST, out=scaled)


def directions_of(whole_numbers: NDArray[Any]) -> Vector:
    """The `direction_of` each row of a matrix."""
    scaled = np.empty(whole_numbers.shape, np.float32)
    for start in range(0, len(scaled), SCALED_AT_ONCE):
        wide = whole_numbers[start : start + SCALED_AT_ONCE].astype(np.float64)
        # A row of whole numbers that is not zero has a length of 1 at least.
        wide *= LENGTH / np.sqrt(np.maximum(np.vecdot(wide, wide), 1))[:, None]
        scaled[start : start + SCALED_AT_ONCE] = np.rint(wide, out=wide)
    return scaled.clip(_LOWEST, _HIGHEST, out=scaled)


def cosine(one: Vector, other: Vector) -> float:
    """The cosine of two directions, to within their rounding."""
    return float(one.dot(other)) / LENGTH**2
