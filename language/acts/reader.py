"""A convolution over a message's tokens, pooled by clause, and a dense layer over neighbouring clauses."""

from functools import cache, lru_cache
from typing import NamedTuple, get_args

import numpy as np

from nucleate.language.acts.clauses import Cut
from nucleate.language.network import INPUT_STEP, WEIGHT_STEP, Dense, Weights, chances_from, stored_weights
from nucleate.schemas.events import Role

ROLES: tuple[Role, ...] = get_args(Role)
UNKNOWN, END = "<unknown>", "<end>"
SUFFIXES = ("", "ed", "ing", "s", "ly", "er", "ion", "en")
EMBEDDING_STEP = 2.0**-5
CACHED_TOKENS = 1 << 14
LONGEST_TOKEN = 24
JOIN_MARGIN = 0.0


class Acts(NamedTuple):
    """The chance that a clause does each thing. They add up to 1."""

    none: float
    new: float
    ack: float
    decline: float
    about: float
    progress: float
    postpone: float
    done: float
    cancel: float
    trouble: float


class Clause(NamedTuple):
    number: int
    tokens: list[str]
    acts: Acts
    joins: bool
    """It carries on the clause before it."""


def spelling_of(token: str) -> str:
    """The form in which the vocabulary lists a token."""
    if token[0].isalpha():
        return token[:LONGEST_TOKEN].replace("'", "")
    return "0" if token[0].isdigit() else "?" if "?" in token else "." if token[0] == "\n" else token[0]


def suffix_of(word: str) -> int:
    fits = (at for at, end in enumerate(SUFFIXES) if end and word.endswith(end) and len(word) > len(end) + 2)
    return next(fits, 0)


class ActReader:
    def __init__(self, weights: Weights) -> None:
        self._rows = {word: row for row, word in enumerate(weights["words"].tobytes().decode().split("\n"))}
        self._embeddings = weights["embeddings"]
        self._filters = weights["filters"] * (WEIGHT_STEP * EMBEDDING_STEP / INPUT_STEP)
        self._filter_bias = weights["filter_bias"] * WEIGHT_STEP
        self._window, _, self._width = self._filters.shape
        self._dense = Dense(weights)
        self._share = lru_cache(maxsize=CACHED_TOKENS)(lambda token: self._share_of(spelling_of(token)))
        padding = bytes(2 * self._window * self._width * (self._window // 2))
        self._openings = {role: padding + self._share_of(f"<{role}>") for role in ROLES}
        self._closing = self._share_of(END) + padding

    def _share_of(self, word: str) -> bytes:
        """What a word adds to the filters at each place in their window. It spares a product a message."""
        row = self._rows.get(word) or self._rows[UNKNOWN + SUFFIXES[suffix_of(word)]]
        share: bytes = np.rint(self._embeddings[row] @ self._filters).astype("<i2").tobytes()
        return share

    def read(self, cut: Cut, role: Role) -> list[Clause]:
        if not cut.tokens:
            return []
        window, width, variant = self._window, self._width, ROLES.index(role)
        packed = b"".join([self._openings[role], *map(self._share, cut.tokens), self._closing])
        # Row t of this view holds, for each place k in the window, the share of token t + k.
        strides = (2 * window * width, 2 * (window + 1) * width, 2)
        shares = np.ndarray((len(cut.tokens) + 2, window, width), "<i2", packed, strides=strides)
        firsts = [0, *(start + 1 for start in cut.starts[1:])]
        pooled = np.maximum.reduceat(shares.sum(axis=1, dtype=np.int16), firsts)
        own = np.maximum(pooled * INPUT_STEP + self._filter_bias[variant], 0)
        inputs = np.zeros((len(firsts), 3, width))
        inputs[:, 0], inputs[1:, 1], inputs[:-1, 2] = own, own[:-1], own[1:]
        scores = self._dense.scores(inputs.reshape(len(firsts), -1), variant)
        chances, joins = chances_from(scores[:, :-1]).tolist(), scores[:, -1].tolist()
        bounds = [*cut.starts, len(cut.tokens)]
        return [
            Clause(
                at, cut.tokens[bounds[at] : bounds[at + 1]], Acts(*each), at > 0 and joins[at] > JOIN_MARGIN
            )
            for at, each in enumerate(chances)
        ]


@cache
def trained_reader() -> ActReader:
    return ActReader(stored_weights("acts"))
