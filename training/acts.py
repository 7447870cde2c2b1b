"""Training the network that `language.reader.acts` runs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from nucleate.language.embedding.vectors import LIMIT
from nucleate.language.network import Weights
from nucleate.language.reader.acts import (
    EMBEDDING_STEP,
    END,
    ROLES,
    SUFFIXES,
    Acts,
    ClauseSplit,
    spelling_of,
    split_clauses,
)
from training.labelled import Message
from training.learning import (
    DENSE,
    Adam,
    Array,
    DensePass,
    Parameters,
    dense_parameters,
    dropout,
    quantised,
    random_matrix,
    softmax_error,
)
from training.vocabulary import Vocabulary

EMBEDDING, WINDOW, FILTERS, HIDDEN = 48, 5, 128, 64
EPOCHS, BATCH, RATE, DECAY = 22, 64, 3e-3, 0.15
WORD_DROPOUT, EMBEDDING_DROPOUT, POOLED_DROPOUT, SMOOTHING = 0.08, 0.3, 0.35, 0.01
OFFSETS = range(-(WINDOW // 2), WINDOW // 2 + 1)
NO_LABEL = -1

Numbers = NDArray[np.int64]


class ActExample(NamedTuple):
    rows: Numbers
    """Its tokens in the vocabulary, padded at the end."""

    role: int
    clauses: Numbers
    """For each: its first token, its act, and whether it joins the one before."""


def train_acts(messages: Sequence[Message]) -> Weights:
    splits = [(each, split) for each in messages if (split := split_clauses(each.text)).tokens]
    distinct = {each.text: split for each, split in splits}.values()
    words = Vocabulary(spelling_of(token) for split in distinct for token in split.tokens)
    examples = [_example(each, split, words) for each, split in splits]
    rng = np.random.default_rng(0)
    parameters = dense_parameters(rng, 3 * FILTERS, HIDDEN, len(Acts._fields) + 1, len(ROLES)) | {
        "projection": random_matrix(rng, words.pretrained.shape[1], EMBEDDING),
        "own": random_matrix(rng, words.own_count, EMBEDDING),
        "suffix": np.zeros((len(SUFFIXES), EMBEDDING), np.float32),
        "filters": random_matrix(rng, WINDOW * EMBEDDING, FILTERS),
        "filter_bias": np.zeros((len(ROLES), FILTERS), np.float32),
    }
    batches = len(examples) // BATCH
    adam = Adam(parameters, EPOCHS * batches, RATE, DECAY)
    for _ in range(EPOCHS):
        for batch in np.array_split(rng.permutation(len(examples)), batches):
            adam.step(_gradients(parameters, [examples[at] for at in batch], words, rng))
    return _packed(parameters, words)


def _example(message: Message, split: ClauseSplit, vocabulary: Vocabulary) -> ActExample:
    words = [f"<{message.role}>", *map(spelling_of, split.tokens), END]
    marks = [message.mark_on(*span) for span in split.spans()]
    clauses = [
        (
            start + (start > 0),
            0 if mark is None else Acts._fields.index(mark.act) if mark.act in Acts._fields else NO_LABEL,
            int(mark is before) if before and before.act == "new" else NO_LABEL,
        )
        for start, mark, before in zip(split.starts, marks, [None, *marks], strict=False)
    ]
    rows = [vocabulary.rows[word] for word in words] + [0] * (WINDOW // 2)
    return ActExample(np.array(rows), list(map(str, ROLES)).index(message.role), np.array(clauses))


def _shifted(values: Array, by: int) -> Array:
    """Row t of the result is row t + by, or zero."""
    moved = np.zeros_like(values)
    moved[max(0, -by) : len(values) - max(0, by)] = values[max(0, by) : len(values) - max(0, -by)]
    return moved


def _gradients(
    parameters: Parameters, batch: Sequence[ActExample], words: Vocabulary, rng: Generator
) -> Parameters:
    """The messages of a batch are laid end to end, as one sequence."""
    rows, sizes = np.concatenate([each.rows for each in batch]), [len(each.clauses) for each in batch]
    firsts, acts, joins = np.concatenate([each.clauses for each in batch]).T
    has_before = (firsts > 0)[:, None]
    firsts = firsts + np.repeat(np.cumsum([0] + [len(each.rows) for each in batch[:-1]]), sizes)
    roles = np.eye(len(ROLES), dtype=np.float32)[np.repeat([each.role for each in batch], sizes)]
    hidden_word, hidden_own = (rng.random((2, len(rows))) < WORD_DROPOUT) & (rows >= words.first_word)
    rows = np.where(hidden_word, words.first_unknown + words.suffixes[rows], rows)
    own, pretrained = np.where(hidden_own, words.no_own, words.own_rows[rows]), words.pretrained[rows]
    suffixes = np.eye(len(SUFFIXES), dtype=np.float32)[words.suffixes[rows]]

    unpadded = (rows > 0)[:, None]
    kept = dropout(rng, (len(rows), EMBEDDING), EMBEDDING_DROPOUT) * unpadded
    embedded = (
        pretrained @ parameters["projection"] + parameters["own"][own] + suffixes @ parameters["suffix"]
    ) * kept
    windows = np.concatenate([_shifted(embedded, by) for by in OFFSETS], axis=1)
    filtered = np.where(unpadded, windows @ parameters["filters"], np.float32(-1e9))
    peaks = np.maximum.reduceat(filtered, firsts)
    pooled = np.maximum(peaks + roles @ parameters["filter_bias"], 0)
    kept_pooled = dropout(rng, (len(pooled), 3 * FILTERS), POOLED_DROPOUT)
    with_neighbours = np.concatenate(
        [pooled, _shifted(pooled, -1) * has_before, _shifted(pooled * has_before, 1)], axis=1
    )
    dense = DensePass(parameters, with_neighbours * kept_pooled, roles)

    join_error = (1 / (1 + np.exp(-dense.scores[:, -1])) - joins) * (joins >= 0)
    error = np.column_stack([softmax_error(dense.scores[:, :-1], acts, SMOOTHING), join_error])
    gradients, to_with_neighbours = dense.backward(error.astype(np.float32))
    to_own, to_before, to_after = np.split(to_with_neighbours * kept_pooled, 3, axis=1)
    to_pooled = (to_own + _shifted(to_before * has_before, 1) + _shifted(to_after, -1) * has_before) * (
        pooled > 0
    )
    clause_of = np.repeat(np.arange(len(firsts)), np.diff(firsts, append=len(rows)))
    to_filtered = to_pooled[clause_of] * (filtered == peaks[clause_of])
    to_windows = np.split(to_filtered @ parameters["filters"].T, WINDOW, axis=1)
    to_embedded = (
        np.sum([_shifted(each, -by) for each, by in zip(to_windows, OFFSETS, strict=True)], axis=0) * kept
    )
    gradients["own"] = np.zeros_like(parameters["own"])
    np.add.at(gradients["own"], own, to_embedded)
    return gradients | {
        "filter_bias": roles.T @ to_pooled,
        "filters": windows.T @ to_filtered,
        "projection": pretrained.T @ to_embedded,
        "suffix": suffixes.T @ to_embedded,
    }


def _packed(parameters: Parameters, words: Vocabulary) -> Weights:
    table = (
        words.pretrained @ parameters["projection"]
        + parameters["own"][words.own_rows]
        + parameters["suffix"][words.suffixes]
    )
    parameters["filters"] = parameters["filters"].reshape(WINDOW, EMBEDDING, FILTERS)
    return quantised(parameters, "filters", "filter_bias", *DENSE) | {
        "words": np.frombuffer("\n".join(words.words).encode(), np.uint8),
        "embeddings": np.rint(table / EMBEDDING_STEP).clip(-LIMIT, LIMIT).astype(np.int8),
    }
