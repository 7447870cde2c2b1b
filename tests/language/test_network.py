import numpy as np
import pytest

from nucleate.language.network import MOST_PRODUCTS, Dense, load_weights, quantize

WEIGHTS = load_weights("acts")
ROWS_AT_ONCE = MOST_PRODUCTS // WEIGHTS["hidden"].size


@pytest.mark.parametrize("rows", [ROWS_AT_ONCE, ROWS_AT_ONCE + 1, 5 * ROWS_AT_ONCE + 3])
def test_many_rows_score_as_each_does_alone(rows):
    random, network = np.random.default_rng(1), Dense(WEIGHTS)
    inputs = quantize(random.random((rows, len(WEIGHTS["hidden"]))))
    variants = random.integers(len(WEIGHTS["hidden_bias"]), size=rows).tolist()

    def alone(each_variant):
        return [
            network.scores(row[None], each)[0].tolist()
            for row, each in zip(inputs, each_variant, strict=True)
        ]

    assert network.scores(inputs, variants).tolist() == alone(variants)
    assert network.scores(inputs, 1).tolist() == alone([1] * rows)
