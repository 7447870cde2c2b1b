"""What both networks are trained with: a dense head, and Adam with weight decay."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from nucleate.language.network import WEIGHT_STEP, Weights

Array = NDArray[np.float32]
Parameters = dict[str, Array]

WARM_UP_STEPS = 50
DENSE = ("hidden", "hidden_bias", "output", "output_bias")


def random_matrix(chance: Generator, rows: int, columns: int) -> Array:
    matrix: Array = (chance.standard_normal((rows, columns)) / np.sqrt(rows)).astype(np.float32)
    return matrix


def dense_parameters(
    chance: Generator, inputs: int, hidden: int, outputs: int, variants: int = 1
) -> Parameters:
    return {
        "hidden": random_matrix(chance, inputs, hidden),
        "hidden_bias": np.zeros((variants, hidden), np.float32),
        "output": random_matrix(chance, hidden, outputs),
        "output_bias": np.zeros(outputs, np.float32),
    }


def dropout(chance: Generator, shape: tuple[int, ...], rate: float) -> Array:
    mask: Array = (chance.random(shape, np.float32) > rate) * np.float32(1 / (1 - rate))
    return mask


def softmax_error(scores: Array, labels: NDArray[np.int64], smoothing: float) -> Array:
    """The gradient of the cross-entropy. A negative label is no label."""
    raised = np.exp(scores - scores.max(axis=1, keepdims=True))
    error: Array = raised / raised.sum(axis=1, keepdims=True) - smoothing / scores.shape[1]
    error[np.arange(len(labels)), labels] -= 1 - smoothing
    error[labels < 0] = 0
    return error


class DensePass:
    """One batch through `language.network.Dense`, forward and then back. `variants` is one-hot."""

    def __init__(self, parameters: Parameters, inputs: Array, variants: Array) -> None:
        self._parameters, self._inputs, self._variants = parameters, inputs, variants
        self._hidden = np.maximum(inputs @ parameters["hidden"] + variants @ parameters["hidden_bias"], 0)
        self.scores: Array = self._hidden @ parameters["output"] + parameters["output_bias"]

    def backward(self, error: Array) -> tuple[Parameters, Array]:
        """The gradients of the parameters, and of the inputs."""
        error = error / np.float32(len(error))
        inner = error @ self._parameters["output"].T * (self._hidden > 0)
        gradients = (
            self._inputs.T @ inner,
            self._variants.T @ inner,
            self._hidden.T @ error,
            error.sum(axis=0),
        )
        return dict(zip(DENSE, gradients, strict=True)), inner @ self._parameters["hidden"].T


class Adam:
    """The rate rises over the first steps, and then falls to nearly nothing at the last."""

    def __init__(self, parameters: Parameters, steps: int, rate: float, decay: float) -> None:
        self._parameters, self._steps, self._rate, self._decay, self._taken = (
            parameters,
            steps,
            rate,
            decay,
            0,
        )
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


def quantised(parameters: Parameters, *names: str) -> Weights:
    return {name: np.rint(parameters[name] / WEIGHT_STEP).astype("<i2") for name in names}
