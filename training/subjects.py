"""The direction, among the topical vectors, that parts a conversation's subjects from its vague words."""

import re

import numpy as np

from nucleate.language.embedding import word_bags
from nucleate.language.network import WEIGHT_STEP, Weights
from training.labelled import FOLDER

ROUNDS, RATE, DECAY = 2000, 2.0, 1e-3


def subject_direction(topics: Weights) -> Weights:
    """Logistic regression on the two lists of `subjects.txt`."""
    rows = {word: row for row, word in enumerate(topics["words"].tobytes().decode().split("\n"))}
    _, subjects, vague = re.split(r"\[\w+\]", (FOLDER / "subjects.txt").read_text("utf-8"))
    labelled = {word: float(text is subjects) for text in (vague, subjects) for word in text.split()}
    known = [word for word in labelled if word in rows]
    inputs = topics["vectors"][[rows[word] for word in known]] / word_bags.LENGTH
    labels = np.array([labelled[word] for word in known])
    direction, bias = np.zeros(word_bags.DIMENSIONS), 0.0
    for _ in range(ROUNDS):
        errors = 1 / (1 + np.exp(-inputs @ direction - bias)) - labels
        direction -= RATE * (errors @ inputs / len(known) + DECAY * direction)
        bias -= RATE * errors.mean()
    return {
        "direction": np.rint(direction / WEIGHT_STEP).astype(np.int32),
        "bias": np.rint(np.array([bias]) / WEIGHT_STEP).astype(np.int32),
        "vague": np.frombuffer(" ".join(word for word in labelled if not labelled[word]).encode(), np.uint8),
    }
