"""Arrays that grow at the end. Row 0 is blank and stands for no document, so lookups need no guard."""

import math
from array import array
from collections.abc import Iterable, Sequence
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from nucleate.language.embedding.vectors import DIMENSIONS, LENGTH, Vector

Rows = NDArray[np.intp]
Flags = NDArray[np.bool_]
Values = NDArray[np.floating[Any]]
Scalar = TypeVar("Scalar", bound=np.generic)

NO_ROW = 0
BLOCK_ROWS = 4096
TILE_ROWS = 32
"""This many vectors stay in the processor's cache while each of a query's is multiplied with them."""

GROWTH = 1.25
ENTRY_BYTES = 220
"""What Python spends on a key, an empty array and their place in a dictionary."""

ROW_BYTES = array("i").itemsize


def _in_tiles(rows: float) -> int:
    return math.ceil(rows / TILE_ROWS) * TILE_ROWS


def with_capacity(values: NDArray[Scalar], rows: int, most: int | None = None) -> NDArray[Scalar]:
    """Return the same array or a longer copy, with at least this many rows, in whole tiles."""
    if rows <= len(values):
        return values
    length = _in_tiles(max(rows, GROWTH * len(values)))
    grown = np.zeros_like(values, shape=(min(length, most or length), *values.shape[1:]))
    grown[: len(values)] = values
    return grown


class Column(Generic[Scalar]):
    """One number a row."""

    def __init__(self, dtype: type[Scalar]) -> None:
        self._buffer = self.values = np.zeros(1, dtype)

    def extend(self, values: Sequence[float]) -> None:
        start, stop = len(self.values), len(self.values) + len(values)
        self._buffer = with_capacity(self._buffer, stop)
        self._buffer[start:stop] = values
        self.values = self._buffer[:stop]

    @property
    def nbytes(self) -> int:
        return self._buffer.nbytes


class VectorColumn:
    """One vector a row, in blocks, so that growing never copies more than one block."""

    def __init__(self) -> None:
        self._blocks = [np.zeros((TILE_ROWS, DIMENSIONS), np.float32)]
        self._rows = 1

    def extend(self, vectors: Vector) -> None:
        while len(vectors):
            block, start = divmod(self._rows, BLOCK_ROWS)
            if block == len(self._blocks):
                self._blocks.append(np.zeros((0, DIMENSIONS), np.float32))
            stop = min(start + len(vectors), BLOCK_ROWS)
            self._blocks[block] = with_capacity(self._blocks[block], stop, BLOCK_ROWS)
            self._blocks[block][start:stop], vectors = vectors[: stop - start], vectors[stop - start :]
            self._rows += stop - start

    def cosines(self, vectors: Vector) -> Values:
        """For each of these vectors, a line with its cosine with every row."""
        filled = _in_tiles(self._rows)
        products = np.empty((len(vectors), filled), np.float32)
        for start, block in zip(range(0, filled, BLOCK_ROWS), self._blocks, strict=True):
            tiles = block[: filled - start].reshape(-1, 1, TILE_ROWS, DIMENSIONS)
            # A vector at a time: for so few, a matrix product spends most of its time copying the tiles.
            by_tile = tiles @ vectors[..., None]
            products[:, start : start + BLOCK_ROWS] = by_tile.swapaxes(0, 1).reshape(len(vectors), -1)
        return products[:, : self._rows] / LENGTH**2

    @property
    def nbytes(self) -> int:
        return sum(block.nbytes for block in self._blocks)


class RowLists(dict[str, "array[int]"]):
    """For each label, the rows that have it, in order."""

    def __missing__(self, label: str) -> "array[int]":
        rows = self[label] = array("i")
        return rows

    def rows(self, *labels: str) -> Rows:
        """Return the rows of each label in turn."""
        return joined([self[label] for label in labels if label in self])

    @property
    def nbytes(self) -> int:
        return ENTRY_BYTES * len(self) + ROW_BYTES * sum(map(len, self.values()))


def joined(lists: Iterable["array[int]"]) -> Rows:
    return np.frombuffer(b"".join(lists), np.intc).astype(np.intp)


def best_rows(values: Values, count: int) -> Rows:
    """Return the rows with the highest positive values, in no fixed order. Ties go to the latest."""
    (rows,) = (values > 0).nonzero()
    if len(rows) > count:
        positive = values[rows]
        rows = rows[positive >= np.partition(positive, -count)[-count]]
    return rows if len(rows) <= count else rows[values[rows].argsort(kind="stable")[-count:]]
