import numpy as np
import pytest

from nucleate.language.network import MOST_PRODUCTS, Dense, load_weights, quantize

WEIGHTS = load_weights("links")
ROWS_AT_ONCE = MOST_PRODUCTS // WEIGHTS["hidden"].size


@pytest.mark.parametrize("rows", [ROWS_AT_ONCE, ROWS_AT_ONCE + 1, 5 * ROWS_AT_ONCE + 3])
def test_many_rows_score_as_each_does_alone(rows):
    random, network = np.random.default_rng(1), Dense(WEIGHTS)
    inputs = quantize(random.random((rows, len(WEIGHTS["hidden"]))))
    assert network.scores(inputs).tolist() == [network.scores(row[None])[0].tolist() for row in inputs]
