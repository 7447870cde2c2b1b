"""What the link network is trained with: a dense layer, and Adam with weight decay."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from nucleate.language.network import WEIGHT_STEP, Weights

Array = NDArray[np.float32]
Parameters = dict[str, Array]

WARM_UP_STEPS = 50
DENSE = ("hidden", "hidden_bias", "output", "output_bias")

EPOCHS, BATCH, RATE, DECAY, INPUT_DROPOUT = 30, 128, 6e-3, 0.1, 0.03


class DensePass:
    """One batch through `language.network.Dense`, forward and then back."""

    def __init__(self, parameters: Parameters, inputs: Array) -> None:
        self._parameters, self._inputs = parameters, inputs
        self._hidden = np.maximum(inputs @ parameters["hidden"] + parameters["hidden_bias"], 0)
        self.scores: Array = self._hidden @ parameters["output"] + parameters["output_bias"]

    def backward(self, error: Array) -> Parameters:
        """The gradients of the parameters."""
        error = error / np.float32(len(error))
        inner = error @ self._parameters["output"].T * (self._hidden > 0)
        gradients = (
            self._inputs.T @ inner,
            inner.sum(axis=0),
            self._hidden.T @ error,
            error.sum(axis=0),
        )
        return dict(zip(DENSE, gradients, strict=True))


class Adam:
    """The rate rises over the first steps, and then falls to nearly nothing at the last."""

    def __init__(self, parameters: Parameters, steps: int, rate: float, decay: float) -> None:
        self._parameters, self._steps, self._rate, self._decay = parameters, steps, rate, decay
        self._taken = 0
        self._moments = {
            name: (np.zeros_like(each), np.zeros_like(each)) for name, each in parameters.items()
        }

    def step(self, gradients: Parameters) -> None:
        self._taken += 1
        rate = self._rate * min(1, self._taken / WARM_UP_STEPS) * (1.02 - self._taken / self._steps)
        for name, gradient in gradients.items():
            value, (mean, square) = self._parameters[name], self._moments[name]
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            value -= rate * (mean / (np.sqrt(square) + 1e-7) + self._decay * value)


class Example(NamedTuple):
    features: list[float]
    label: int


def random_matrix(rng: Generator, rows: int, columns: int) -> Array:
    matrix: Array = (rng.standard_normal((rows, columns)) / np.sqrt(rows)).astype(np.float32)
    return matrix


def dense_parameters(rng: Generator, inputs: int, hidden: int, outputs: int) -> Parameters:
    return {
        "hidden": random_matrix(rng, inputs, hidden),
        "hidden_bias": np.zeros(hidden, np.float32),
        "output": random_matrix(rng, hidden, outputs),
        "output_bias": np.zeros(outputs, np.float32),
    }


def dropout(rng: Generator, shape: tuple[int, ...], rate: float) -> Array:
    mask: Array = (rng.random(shape, np.float32) > rate) * np.float32(1 / (1 - rate))
    return mask


def softmax_error(scores: Array, labels: NDArray[np.int64]) -> Array:
    """The gradient of the cross-entropy."""
    raised = np.exp(scores - scores.max(axis=1, keepdims=True))
    error: Array = raised / raised.sum(axis=1, keepdims=True)
    error[np.arange(len(labels)), labels] -= 1
    return error


def quantised(parameters: Parameters, *names: str) -> Weights:
    return {name: np.rint(parameters[name] / WEIGHT_STEP).astype("<i2") for name in names}


def train_classifier(examples: Sequence[Example], hidden: int) -> Weights:
    """Train a network of one hidden layer on rows of features."""
    inputs = np.array([each.features for each in examples], np.float32)
    labels = np.array([each.label for each in examples])
    rng, batches = np.random.default_rng(0), len(examples) // BATCH
    parameters = dense_parameters(rng, inputs.shape[1], hidden, labels.max() + 1)
    adam = Adam(parameters, EPOCHS * batches, RATE, DECAY)
    for _ in range(EPOCHS):
        for batch in np.array_split(rng.permutation(len(examples)), batches):
            kept = inputs[batch] * dropout(rng, inputs[batch].shape, INPUT_DROPOUT)
            dense = DensePass(parameters, kept)
            adam.step(dense.backward(softmax_error(dense.scores, labels[batch])))
    return quantised(parameters, *DENSE)
