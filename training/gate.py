"""Training the gate, which learns from the encoder which texts hold nothing."""

import random
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from nucleate.language.reader.networks import COLUMNS, Tags, padded, tag
from nucleate.language.reader.pieces import vectors
from training.encoder import WIDTH, Parameters, batches
from training.learning import Array
from training.pieces import vector_steps

DEPTH, WINDOW, FILTERS, HIDDEN = 48, 5, 128, 64
EPOCHS, BATCH_PIECES, RATE, DECAY, DROPOUT = 8, 2048, 3e-3, 0.05, 0.1

KINDS: tuple[dict[str, float], ...] = (
    {"remind": 1, "alarm": 1, "own": 1, "request": 1, "due": 1, "plan": 1},
    {"quote": 1},
    {"pretend": 1, "resume": 1},
    {"done": 1, "cancel": 1, "postpone": 1, "progress": 1},
    {"trouble": 1},
    {"about": 1},
    {"ack": 1, "decline": 1},
)
"""What a text may hold, as sums of the encoder's tags."""

WORTH = np.array([1.0, 1.0, 1.0, 0.5, 0.5, 0.25, 0.25], np.float32)
"""How much it matters to miss each kind. The gate's first output is the greatest expected loss."""


def kinds_in(tags: Tags) -> Array:
    """How probable each kind is, in the three neighbouring pieces that have the most of it."""
    sums = np.stack([sum(tags[:, COLUMNS[name]] for name in kind) for kind in KINDS])
    edged = np.pad(sums, ((0, 0), (1, 1)), mode="edge")
    peaks: Array = ((edged[:, :-2] + sums + edged[:, 2:]) / 3).max(axis=1).clip(0, 1)
    return peaks


def train_gate(texts: Sequence[list[int]]) -> Parameters:
    torch.manual_seed(0)
    kinds = np.array(list(map(kinds_in, tag(texts))))
    targets = torch.from_numpy(np.column_stack([(kinds**2 * WORTH).max(axis=1), kinds]))
    parameters, rng = _initial_parameters(), random.Random(0)
    plan = [batch for _ in range(EPOCHS) for batch in batches(list(map(len, texts)), BATCH_PIECES, rng)]
    optimizer = torch.optim.AdamW(parameters.values(), RATE, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, len(plan), pct_start=0.05)
    weights = torch.tensor([4.0, 2.0] + [0.5] * (len(KINDS) - 1))
    for batch in plan:
        scores = _scores(parameters, [texts[at] for at in batch])
        losses = functional.binary_cross_entropy_with_logits(scores, targets[batch], weights, reduction="sum")
        optimizer.zero_grad()
        (losses / BATCH_PIECES).backward()
        optimizer.step()
        schedule.step()
    return parameters


def _initial_parameters() -> Parameters:
    layers = {
        "0": torch.nn.Conv1d(DEPTH, FILTERS, WINDOW),
        "hidden": torch.nn.Linear(FILTERS, HIDDEN),
        "output": torch.nn.Linear(HIDDEN, 1 + len(KINDS)),
    }
    named = {
        f"{name}.{part}": value for name, layer in layers.items() for part, value in layer.named_parameters()
    }
    return named | {"in.weight": torch.randn(DEPTH, WIDTH).mul(0.2).requires_grad_()}


def _scores(parameters: Parameters, texts: Sequence[list[int]]) -> Tensor:
    length = len(padded(max(texts, key=len)))
    inputs = torch.from_numpy(vectors()[[padded(rows, length) for rows in texts]] * vector_steps())
    states = functional.dropout(functional.linear(inputs, parameters["in.weight"]), DROPOUT).transpose(1, 2)
    filtered = functional.conv1d(states, parameters["0.weight"], parameters["0.bias"], padding=WINDOW // 2)
    peaks = functional.dropout(filtered.amax(dim=2).relu(), DROPOUT)
    hidden = functional.linear(peaks, parameters["hidden.weight"], parameters["hidden.bias"]).relu()
    return functional.linear(hidden, parameters["output.weight"], parameters["output.bias"])
