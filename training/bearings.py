"""Training the network that says how a clause bears on an open matter.

Each story is folded with its labels standing in for that network, and every pair that the fold
asks about becomes an example. So the matters, false ones included, are those that it will meet.
"""

from collections.abc import Sequence
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from nucleate.graph.intents import bearings
from nucleate.graph.intents.bearings import ACTS, Act, Bearing
from nucleate.graph.intents.pairing import Pair
from nucleate.graph.intents.utterance import utterance_of
from nucleate.graph.nodes.matter import Matter
from nucleate.graph.step import Step
from nucleate.language.network import Weights
from nucleate.language.words import split_words
from training.labelled import Story
from training.learning import DENSE, Adam, DensePass, dense_parameters, dropout, quantised, softmax_error
from training.replay import replay

HIDDEN, EPOCHS, BATCH, RATE, DECAY, INPUT_DROPOUT = 48, 30, 256, 8e-3, 0.1, 0.03
UNRELATED = 0


class Example(NamedTuple):
    features: list[float]
    label: int


def _keys_of(matter: Matter, story: Story) -> set[str]:
    """The labelled intents that a matter stands for: those of the mark that it was founded on."""
    for message in map(story.messages.__getitem__, matter.evidence[:2]):
        shares = [
            (len({*split_words(message.text[mark.start : mark.stop])} & {*matter.words}), mark.keys)
            for mark in message.marks
        ]
        if shares and (max(shares)[0] or len(shares) == 1):
            return set(max(shares)[1])
    return set()


def examples_from(story: Story) -> list[Example]:
    examples = []

    def by_the_labels(step: Step, pairs: list[Pair]) -> list[Bearing | None]:
        found: list[Bearing | None] = []
        message, spans = story.messages[step.logged.id], utterance_of(step).spans
        for pair in pairs:
            keys, mark = _keys_of(pair.matter, story), message.mark_on(*spans[pair.clause.number])
            if mark and keys.intersection(mark.keys):
                act: Act = next((each for each in ACTS if each == mark.act), "about")
                examples.append(Example(pair.features, 1 + ACTS.index(act)))
                found.append(Bearing(pair.clause, pair.matter, act, 1.0))
            # A clause beside a marked one, or a passing trouble beside another, could be read either way.
            elif not any(keys.intersection(each.keys) for each in message.marks) or (mark and mark.keys):
                if keys or (mark and mark.keys) or not pair.same_words:
                    examples.append(Example(pair.features, UNRELATED))
        return found

    with patch.object(bearings, "judged", by_the_labels):
        replay(story)
    return examples


def train_bearings(examples: Sequence[Example]) -> Weights:
    inputs = np.array([each.features for each in examples], np.float32)
    labels = np.array([each.label for each in examples])
    chance, batches = np.random.default_rng(0), len(examples) // BATCH
    learnt = dense_parameters(chance, inputs.shape[1], HIDDEN, 1 + len(ACTS))
    adam = Adam(learnt, EPOCHS * batches, RATE, DECAY)
    for _ in range(EPOCHS):
        for batch in np.array_split(chance.permutation(len(examples)), batches):
            kept = inputs[batch] * dropout(chance, inputs[batch].shape, INPUT_DROPOUT)
            dense = DensePass(learnt, kept, np.ones((len(batch), 1), np.float32))
            adam.step(dense.backward(softmax_error(dense.scores, labels[batch], 0))[0])
    return quantised(learnt, *DENSE)
