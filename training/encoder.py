"""Fine-tuning the encoder: the first layers of the pretrained model, and one output for each tag."""

import logging
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from nucleate.language.reader.networks import ACTS, COLUMNS, FLAGS, padded
from nucleate.language.reader.pieces import vectors
from training.examples import UNKNOWN, Example
from training.learning import Array
from training.pieces import pretrained, vector_steps

LAYERS, WIDTH, HEADS, POSITIONS = 4, 384, 12, 128
NORM_EPSILON = 1e-12

BATCH_PIECES, OUTPUT_RATE_FACTOR, DECAY, WARM_UP = 768, 6, 0.02, 0.04
DROPOUT, PIECE_DROPOUT, SMOOTHING = 0.1, 0.04, 0.01
HARD_LOSS, LEAST_SHARE = 0.4, 0.3
"""A text with a lower loss for each piece is often skipped next time, and counts for more when it is not."""

FLAG_WEIGHTS = {"start": 1.0, "quote": 1.0, "task": 2.0, "verb": 2.0, "not": 2.0, "time": 1.5, "person": 1.0}
RANGE_MARGIN = 1.25

Parameters = dict[str, Tensor]

log = logging.getLogger(__name__)


def initial_parameters() -> Parameters:
    arrays = {
        "positions": pretrained("embeddings.position_embeddings.weight")[:POSITIONS]
        + pretrained("embeddings.token_type_embeddings.weight")[0],
        "output.weight": np.zeros((len(COLUMNS), WIDTH), np.float32),
        "output.bias": np.array([2.0] + [-2.0] * (len(COLUMNS) - 1), np.float32),
    }
    names = {
        "mix": "attention.output.dense",
        "mixed": "attention.output.LayerNorm",
        "up": "intermediate.dense",
        "down": "output.dense",
        "out": "output.LayerNorm",
    }
    for part in ("weight", "bias"):
        arrays[f"in.{part}"] = pretrained(f"embeddings.LayerNorm.{part}")
        for layer in range(LAYERS):
            source = f"encoder.layer.{layer}"
            three = [
                pretrained(f"{source}.attention.self.{each}.{part}") for each in ("query", "key", "value")
            ]
            arrays[f"{layer}.attend.{part}"] = np.concatenate(three)
            arrays |= {
                f"{layer}.{ours}.{part}": pretrained(f"{source}.{name}.{part}")
                for ours, name in names.items()
            }
    return {name: torch.tensor(array, requires_grad=True) for name, array in arrays.items()}


def embedded(texts: Sequence[list[int]]) -> tuple[Tensor, Tensor]:
    """The vectors of a batch, framed and padded, and which of them are no padding."""
    lengths = np.array([len(rows) + 2 for rows in texts])
    filled = [padded(rows, lengths.max())[: lengths.max()] for rows in texts]
    present = np.arange(lengths.max()) < lengths[:, None]
    return torch.from_numpy(vectors()[filled] * vector_steps()), torch.from_numpy(present)


def scores_of(
    parameters: Parameters,
    inputs: Tensor,
    present: Tensor,
    dropout: float = 0.0,
    seen: dict[str, Tensor] | None = None,
) -> Tensor:
    """The scores of each piece. `seen` is given the input of each dense layer."""

    def dense(values: Tensor, name: str) -> Tensor:
        if seen is not None:
            seen[name] = values[present]
        return functional.linear(values, parameters[f"{name}.weight"], parameters[f"{name}.bias"])

    def norm(values: Tensor, name: str) -> Tensor:
        weight, bias = parameters[f"{name}.weight"], parameters[f"{name}.bias"]
        return functional.layer_norm(values, (WIDTH,), weight, bias, NORM_EPSILON)

    def dropped(values: Tensor) -> Tensor:
        return functional.dropout(values, dropout)

    texts, length, _ = inputs.shape
    states = dropped(norm(inputs + parameters["positions"][:length], "in"))
    for layer in range(LAYERS):
        three = dense(states, f"{layer}.attend").view(texts, length, 3, HEADS, -1).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(
            three[0], three[1], three[2], present[:, None, None]
        )
        mixed = dense(attended.transpose(1, 2).flatten(2), f"{layer}.mix")
        states = norm(states + dropped(mixed), f"{layer}.mixed")
        inner = functional.gelu(dense(states, f"{layer}.up"))
        states = norm(states + dropped(dense(inner, f"{layer}.down")), f"{layer}.out")
    return dense(states, "output")


def input_ranges(parameters: Parameters, texts: Sequence[list[int]]) -> dict[str, Array]:
    """For each dense layer, the lowest and the highest value that each of its inputs takes on these texts."""
    extremes = defaultdict(list)
    with torch.no_grad():
        for batch in batches(list(map(len, texts)), BATCH_PIECES, random.Random(0)):
            seen: dict[str, Tensor] = {}
            scores_of(parameters, *embedded([texts[at] for at in batch]), seen=seen)
            for name, values in seen.items():
                extremes[name].append(torch.stack(values.aminmax(dim=0)).numpy())
    # One batch's extreme is enough: a rarer value is clipped, and the steps are finer for all the others.
    return {name: np.median(each, axis=0) * RANGE_MARGIN for name, each in extremes.items()}


def fine_tune(parameters: Parameters, epochs: Sequence[Sequence[Example]], rate: float) -> None:
    torch.manual_seed(0)
    rng, shares = random.Random(0), dict[str, float]()
    output = [value for name, value in parameters.items() if name.startswith("output")]
    rest = [value for name, value in parameters.items() if not name.startswith("output")]
    groups = [
        {"params": output, "peak": rate * OUTPUT_RATE_FACTOR},
        {"params": [each for each in rest if each.dim() > 1], "peak": rate, "weight_decay": DECAY},
        {"params": [each for each in rest if each.dim() == 1], "peak": rate},
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)
    for number, epoch in enumerate(epochs):
        drawn = [(each, share) for each in epoch if rng.random() < (share := shares.get(each.source, 1.0))]
        plan, total = list(batches([len(each.rows) for each, _ in drawn], BATCH_PIECES, rng)), 0.0
        for step, batch in enumerate(plan):
            progress = (number + (step + 0.5) / len(plan)) / len(epochs)
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
            examples = [drawn[at][0] for at in batch]
            losses = _losses(parameters, examples)
            loss = (losses / torch.tensor([drawn[at][1] for at in batch])).sum() / BATCH_PIECES
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(parameters.values(), 1.0, foreach=True)
            optimizer.step()
            total += losses.sum().item() / BATCH_PIECES
            for each, own in zip(examples, losses.tolist(), strict=True):
                shares[each.source] = min(1, max(LEAST_SHARE, own / len(each.rows) / HARD_LOSS))
        log.info(
            "Epoch %d: %d texts in %d batches, loss %.3f",
            number + 1,
            len(drawn),
            len(plan),
            total / len(plan),
        )


def batches(lengths: Sequence[int], pieces: int, rng: random.Random) -> Iterator[list[int]]:
    """The numbers of texts of about one length, so that little is padding. The batches come shuffled."""
    made: list[list[int]] = [[]]
    for at in sorted(range(len(lengths)), key=lambda at: lengths[at] * rng.uniform(0.95, 1.05)):
        if len(made[-1]) * (lengths[at] + 2) >= pieces:
            made.append([])
        made[-1].append(at)
    rng.shuffle(made)
    return iter(made)


def _losses(parameters: Parameters, batch: Sequence[Example]) -> Tensor:
    inputs, present = embedded([each.rows for each in batch])
    inputs = inputs * (torch.rand(*present.shape, 1) >= PIECE_DROPOUT)
    scores = scores_of(parameters, inputs, present, DROPOUT)[:, 1:-1][present[:, 2:]]
    acts, flags, weights = (
        torch.from_numpy(np.concatenate([each[at] for each in batch])) for at in (1, 2, 3)
    )
    odds = scores[:, : len(ACTS)].log_softmax(1)
    # A piece is right with any of the acts that it may have.
    of_acts = -(1 - SMOOTHING) * odds.masked_fill(~acts, -1e4).logsumexp(1) - SMOOTHING * odds.mean(1)
    of_flags = functional.binary_cross_entropy_with_logits(
        scores[:, len(ACTS) :], flags.clamp(min=0).float(), reduction="none"
    )
    counted = (flags != UNKNOWN) * torch.tensor([FLAG_WEIGHTS[flag] for flag in FLAGS])
    of_pieces = of_acts * weights + (of_flags * counted).sum(1)
    return torch.zeros(len(batch)).index_add(0, present[:, 2:].nonzero()[:, 0], of_pieces)
