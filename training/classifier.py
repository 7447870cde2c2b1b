"""Training a network of one hidden layer on rows of features."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nucleate.language.network import Weights
from training.learning import DENSE, Adam, DensePass, dense_parameters, dropout, quantised, softmax_error

EPOCHS, BATCH, RATE, DECAY, INPUT_DROPOUT = 30, 128, 6e-3, 0.1, 0.03


class Example(NamedTuple):
    features: list[float]
    label: int


def train_classifier(examples: Sequence[Example], hidden: int) -> Weights:
    inputs = np.array([each.features for each in examples], np.float32)
    labels = np.array([each.label for each in examples])
    chance, batches = np.random.default_rng(0), len(examples) // BATCH
    learnt = dense_parameters(chance, inputs.shape[1], hidden, labels.max() + 1)
    adam = Adam(learnt, EPOCHS * batches, RATE, DECAY)
    for _ in range(EPOCHS):
        for batch in np.array_split(chance.permutation(len(examples)), batches):
            kept = inputs[batch] * dropout(chance, inputs[batch].shape, INPUT_DROPOUT)
            dense = DensePass(learnt, kept, np.ones((len(batch), 1), np.float32))
            adam.step(dense.backward(softmax_error(dense.scores, labels[batch], 0))[0])
    return quantised(learnt, *DENSE)
