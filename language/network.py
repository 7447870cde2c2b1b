"""Running the small trained network that the fold itself uses.

Weights and inputs are whole multiples of a power of two, held as float64. Every sum is then exact,
so each machine gets the same scores whichever BLAS kernel adds them up.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nucleate.language.lexicon import DATA

Matrix = NDArray[np.float64]
Weights = dict[str, NDArray[Any]]

WEIGHT_STEP = 2.0**-10
INPUT_STEP = 2.0**-8
MOST_PRODUCTS = 2**18
"""Multiplications in one matrix product. For more, OpenBLAS wakes threads, which spin on the other cores."""


@cache
def load_weights(name: str) -> Weights:
    with (DATA / f"{name}.npz").open("rb") as file, np.load(file) as arrays:
        return dict(arrays)


def word_rows(weights: Weights) -> dict[str, int]:
    """The row of each word in a model's tables."""
    return {word: row for row, word in enumerate(weights["words"].tobytes().decode().split("\n"))}


def quantize(values: Matrix) -> Matrix:
    """Round to whole multiples of `INPUT_STEP`."""
    return np.rint(values / INPUT_STEP) * INPUT_STEP


def softmax(scores: Matrix) -> Matrix:
    """Each row's probabilities, quantized."""
    raised = np.exp(scores - np.maximum.reduce(scores, axis=1, keepdims=True))
    return quantize(raised / np.add.reduce(raised, axis=1, keepdims=True))


class Dense:
    """One hidden layer of rectified units."""

    def __init__(self, weights: Weights) -> None:
        self._hidden, self._hidden_bias, self._output, self._output_bias = (
            weights[name] * WEIGHT_STEP for name in ("hidden", "hidden_bias", "output", "output_bias")
        )
        self._rows_at_once = max(MOST_PRODUCTS // self._hidden.size, 1)

    def scores(self, inputs: Matrix) -> Matrix:
        most = self._rows_at_once
        if len(inputs) > most:
            return np.concatenate([self.scores(inputs[at : at + most]) for at in range(0, len(inputs), most)])
        scores: Matrix = np.maximum(inputs @ self._hidden + self._hidden_bias, 0) @ self._output
        return scores + self._output_bias
