"""PageRank on a small undirected graph."""

from collections.abc import Sequence

import numpy as np

DAMPING = 0.6
"""Low, because the concept layer is sparse: at .85 any linked pair would outrank every lone concept."""

ROUNDS = 20


def pagerank(priors: Sequence[float], edges: Sequence[tuple[int, int, float]]) -> list[float]:
    """Each node's rank, scaled so that the highest is 1. Random jumps land in proportion to `priors`."""
    jumps = np.array(priors)
    ranks = jumps
    if edges:
        one, other, weight = map(np.array, zip(*edges, strict=True))
        sources, targets, weights = np.r_[one, other], np.r_[other, one], np.r_[weight, weight]
        outgoing = np.bincount(sources, weights, len(jumps))
        shares = weights / outgoing[sources]
        for _ in range(ROUNDS):
            inflow = np.bincount(targets, ranks[sources] * shares, len(jumps)) + ranks * (outgoing == 0)
            ranks = (1 - DAMPING) * jumps + DAMPING * inflow
    scaled: list[float] = (ranks / ranks.max()).tolist()
    return scaled
