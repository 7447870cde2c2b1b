"""Arrays that grow at the end. Row 0 is blank and stands for no document, so lookups need no guard."""

from array import array
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from nucleate.language.vectors import DIMENSIONS, LENGTH, Vector

Rows = NDArray[np.intp]
Flags = NDArray[np.bool_]
Values = NDArray[np.floating[Any]]
Scalar = TypeVar("Scalar", bound=np.generic)

NOBODY = 0
FIRST_ROOM = 16
BLOCK_ROWS = 4096
ENTRY_BYTES = 220
"""What Python spends on a key, an empty array and their place in a dictionary."""


def _doubled(full: NDArray[Scalar]) -> NDArray[Scalar]:
    return np.concatenate([full, np.zeros_like(full)])


class Column(Generic[Scalar]):
    """One number a row."""

    def __init__(self, dtype: type[Scalar]) -> None:
        self._room = np.zeros(FIRST_ROOM, dtype)
        self._rows = 1

    def append(self, value: float) -> None:
        if self._rows == len(self._room):
            self._room = _doubled(self._room)
        self._room[self._rows] = value
        self._rows += 1

    @property
    def values(self) -> NDArray[Scalar]:
        return self._room[: self._rows]

    @property
    def nbytes(self) -> int:
        return self._room.nbytes


class Directions:
    """One vector a row, in blocks, so that growing never copies more than one block."""

    def __init__(self) -> None:
        self._blocks = [np.zeros((FIRST_ROOM, DIMENSIONS), np.float32)]
        self._rows = 1

    def append(self, vector: Vector) -> None:
        block, row = divmod(self._rows, BLOCK_ROWS)
        if block == len(self._blocks):
            self._blocks.append(np.zeros((BLOCK_ROWS, DIMENSIONS), np.float32))
        elif row == len(self._blocks[block]):
            self._blocks[block] = _doubled(self._blocks[block])
        self._blocks[block][row] = vector
        self._rows += 1

    def cosines(self, vectors: Vector) -> Values:
        """Of every row with one vector, or a line of those for each row of a matrix."""
        filled = [block[: self._rows - number * BLOCK_ROWS] for number, block in enumerate(self._blocks)]
        # A vector at a time: for so few, a matrix product spends most of its time copying the block.
        products: Values = np.concatenate([(block @ vectors[..., None])[..., 0] for block in filled], axis=-1)
        return products / LENGTH**2

    @property
    def nbytes(self) -> int:
        return sum(block.nbytes for block in self._blocks)


class RowLists(dict[str, "array[int]"]):
    """For each label, the rows that have it, in order."""

    def __missing__(self, label: str) -> "array[int]":
        rows = self[label] = array("i")
        return rows

    def count(self, label: str) -> int:
        return len(self.get(label, ()))

    def rows(self, *labels: str) -> Rows:
        """The rows of each label in turn."""
        joined = b"".join([self.get(label, b"") for label in labels])
        return np.frombuffer(joined, np.intc).astype(np.intp)

    @staticmethod
    def bytes_for(labels: int, rows: int) -> int:
        return ENTRY_BYTES * labels + 4 * rows

    @property
    def nbytes(self) -> int:
        return self.bytes_for(len(self), sum(map(len, self.values())))


def best_rows(values: Values, count: int) -> Rows:
    """Where the highest positive values are, highest first. Among equals, the latest comes first."""
    rows = np.flatnonzero(values > 0)
    if len(rows) > count:
        rows = rows[values[rows] >= np.partition(values[rows], -count)[-count]]
    return rows[np.argsort(values[rows], kind="stable")[::-1][:count]]
