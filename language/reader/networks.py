"""Running the reader's two networks, which `training/` makes.

The gate is a small convolution that says whether a text might hold anything. Only then does the encoder, a
four-layer transformer, tag its pieces. A text gets the same result alone as in any batch: the scales of the
8-bit arithmetic are fixed, and a text's padding depends only on its own length.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from nucleate.language.reader.pieces import CLOSING, MODEL, OPENING, vectors
from nucleate.language.reader.reading import Act, SpanKind

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

ACTS: tuple[Act, ...] = get_args(Act)
Flag = Literal["start", "quote", SpanKind]
FLAGS: tuple[Flag, ...] = get_args(Flag)
"""What is true or false of a piece, whatever its act: it starts a clause, is quoted, or is in a span."""

COLUMNS: dict[str, int] = {name: column for column, name in enumerate((*ACTS, *FLAGS))}

Tags = NDArray[np.float32]
"""For each piece, the probability of each of `COLUMNS`."""


WORTH_A_PIECE, LEAST_WORTH = 0.005, 0.3
"""A certain task is worth 1. A short text costs little to read, so less must be expected of it."""

PADDED_TO = 4
"""Lengths are rounded up to a multiple of this, so that more texts can share a batch."""

BATCH_PIECES = 256
"""A batch is large enough to repay the loading of the weights, and small enough to stay in the cache."""


def are_small_talk(texts: Sequence[list[int]]) -> list[bool]:
    """Whether what the gate expects to find in each text is worth less than reading it would cost."""
    worths = _run("gate", texts)
    return [
        worth.item() < min(LEAST_WORTH, WORTH_A_PIECE * len(rows))
        for rows, worth in zip(texts, worths, strict=True)
    ]


def tag(texts: Sequence[list[int]]) -> list[Tags]:
    return [tags[1 : len(rows) + 1] for rows, tags in zip(texts, _run("encoder", texts), strict=True)]


def padded(rows: list[int], length: int = 0) -> list[int]:
    """The rows in their frame, filled up to at least this length."""
    length = max(length, -(-(len(rows) + 2) // PADDED_TO) * PADDED_TO)
    return [OPENING, *rows] + [CLOSING] * (length - len(rows) - 1)


def _run(name: str, texts: Sequence[list[int]]) -> list[Tags]:
    inputs, by_length = list(map(padded, texts)), defaultdict(list)
    for number, rows in enumerate(inputs):
        by_length[len(rows)].append(number)
    outputs: dict[int, Tags] = {}
    for length, numbers in by_length.items():
        size = max(1, BATCH_PIECES // length)
        for batch in (numbers[at : at + size] for at in range(0, len(numbers), size)):
            given = {
                "vectors": vectors()[[inputs[each] for each in batch]],
                "lengths": np.array([len(texts[each]) + 2 for each in batch], np.int32),
            }
            outputs.update(zip(batch, _session(name).run(None, given)[0], strict=True))
    return [outputs[number] for number in range(len(texts))]


@cache
def _session(name: str) -> "InferenceSession":
    # A process that only answers queries never pays for this import.
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(
        (MODEL / f"{name}.onnx").read_bytes(), options, providers=["CPUExecutionProvider"]
    )
