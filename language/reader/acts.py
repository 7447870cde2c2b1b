"""What each clause of an English message does: state a task, finish one, report trouble, and so on.

A convolution runs over the message's tokens and is pooled by clause. A dense layer then scores each
clause together with its two neighbours.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from nucleate.language.lexicon import VERBS, entries, table
from nucleate.language.network import (
    INPUT_STEP,
    WEIGHT_STEP,
    Dense,
    Matrix,
    Weights,
    load_weights,
    softmax,
    word_rows,
)
from nucleate.language.text import PARSED_CHARACTERS, act_token_spans, act_tokens
from nucleate.schemas.events import Role

CAPTION = re.compile(
    r"\[(?:[^\[\]\n]{0,20}\b)?(?:photo|image|picture|video|audio|sticker|attach\w*)\b[^\[\]]*\]", re.I
)
"""An app's caption for an attachment, which is not part of what the sender said."""

_LISTS = {name: entries(listed) for name, listed in table("words")["clauses"].items()}
ABBREVIATIONS = _LISTS["abbreviations"]
SUBORDINATORS, COORDINATORS = _LISTS["subordinators"], _LISTS["coordinators"]
OPENERS = VERBS | COORDINATORS | _LISTS["openers"]
STOPS = frozenset(".!?\n")
PAUSES = frozenset(",;:-\u2013\u2014()\u2022")

ROLES: tuple[Role, ...] = get_args(Role)
UNKNOWN, END = "<unknown>", "<end>"
SUFFIXES = ("", "ed", "ing", "s", "ly", "er", "ion", "en")
EMBEDDING_STEP = 2.0**-5
CACHED_TOKENS = 1 << 14
LONGEST_TOKEN = 24


class ClauseSplit(NamedTuple):
    """A message's tokens in lower case, and the index of the token that each clause starts at."""

    text: str
    tokens: list[str]
    starts: list[int]

    def spans(self) -> list[tuple[int, int]]:
        """Where each clause lies in the text."""
        found = act_token_spans(self.text)
        stops = [*self.starts[1:], len(found)]
        return [(found[first][0], found[stop - 1][1]) for first, stop in zip(self.starts, stops, strict=True)]


class Acts(NamedTuple):
    """The probability that a clause does each thing. They add up to 1."""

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
    """Whether it continues the clause before it."""


def split_clauses(text: str) -> ClauseSplit:
    """Split at every likely boundary. The network says which clauses only continue the one before."""
    text = text[:PARSED_CHARACTERS]
    text = (CAPTION.sub("", text) if "[" in text else text).rstrip()
    tokens = act_tokens(text)
    starts = [0] if tokens else []
    has_word = False
    for at, token in enumerate(tokens[:-1]):
        if token[0] in STOPS or token[0] in PAUSES:
            after = tokens[at + 1][0]
            shortened = token == "." and tokens[at - 1] in ABBREVIATIONS
            if has_word and not shortened and (token[0] == "\n" or after not in STOPS):
                starts.append(at + 1)
                has_word = False
        elif has_word and (token in SUBORDINATORS or (token in COORDINATORS and tokens[at + 1] in OPENERS)):
            starts.append(at)
            has_word = False
        elif not (token in COORDINATORS or token in SUBORDINATORS):
            has_word = True
    return ClauseSplit(text, tokens, starts)


class ActReader:
    def __init__(self, weights: Weights) -> None:
        self._rows = word_rows(weights)
        self._embeddings = weights["embeddings"]
        self._window, depth, self._width = weights["filters"].shape
        # One matrix of float32, in which a word's few products still add up exactly.
        filters = weights["filters"].transpose(1, 0, 2).reshape(depth, -1)
        self._filters = (filters * (WEIGHT_STEP * EMBEDDING_STEP / INPUT_STEP)).astype(np.float32)
        self._filter_bias = weights["filter_bias"] * WEIGHT_STEP
        self._dense = Dense(weights)
        self._contribution = lru_cache(maxsize=CACHED_TOKENS)(
            lambda token: self._contribution_of(spelling_of(token))
        )
        padding = bytes(2 * self._window * self._width * (self._window // 2))
        self._openings = {role: padding + self._contribution_of(f"<{role}>") for role in ROLES}
        self._closing = self._contribution_of(END) + padding

    def _contribution_of(self, word: str) -> bytes:
        """What a word adds to the filters at each place in their window. Cached, it saves a product."""
        row = self._rows.get(word) or self._rows[UNKNOWN + SUFFIXES[suffix_of(word)]]
        contribution: bytes = (
            np.rint(self._embeddings[row].astype(np.float32) @ self._filters).astype("<i2").tobytes()
        )
        return contribution

    def read(self, split: ClauseSplit, role: Role) -> list[Clause]:
        return self.read_many([(split, role)])[0]

    def read_many(self, messages: Sequence[tuple[ClauseSplit, Role]]) -> list[list[Clause]]:
        """Read a batch. The sums are exact, so a message gets the same scores in any batch."""
        pieces, firsts, variants, openings = list[bytes](), list[int](), list[int](), list[int]()
        places = 0
        for split, role in (each for each in messages if each[0].tokens):
            openings.append(len(firsts))
            firsts += [places, *(places + start + 1 for start in split.starts[1:])]
            variants += [ROLES.index(role)] * len(split.starts)
            pieces += [self._openings[role], *map(self._contribution, split.tokens), self._closing]
            places += len(split.tokens) + self._window + 1
        if not firsts:
            return [[] for _ in messages]
        scores = self._scores(self._pooled(b"".join(pieces), firsts, openings), variants, openings)
        read = zip(softmax(scores[:, :-1]).tolist(), (scores[:, -1] > 0).tolist(), strict=True)
        return [
            [
                Clause(at, split.tokens[start:stop], Acts._make(probabilities), joins and at > 0)
                for at, ((start, stop), (probabilities, joins)) in enumerate(
                    zip(pairwise([*split.starts, len(split.tokens)]), read, strict=False)
                )
            ]
            for split, _ in messages
        ]

    def _pooled(self, packed: bytes, firsts: list[int], openings: list[int]) -> NDArray[np.int16]:
        """For each clause, each filter's maximum over the windows."""
        window = self._window
        contributions = np.frombuffer(packed, "<i2").reshape(-1, window, self._width)
        count = len(contributions) - window + 1
        sums = contributions[:count, 0].copy()
        for place in range(1, window):
            sums += contributions[place : count + place, place]
        # The windows that lie across two messages count for neither.
        for opening in openings[1:]:
            sums[firsts[opening] - window + 1 : firsts[opening]] = np.iinfo(np.int16).min
        return np.maximum.reduceat(sums, firsts)

    def _scores(self, pooled: NDArray[np.int16], variants: list[int], openings: list[int]) -> Matrix:
        own = np.maximum(pooled * INPUT_STEP + self._filter_bias[variants], 0)
        inputs = np.zeros((len(own), 3, self._width))
        inputs[:, 0], inputs[1:, 1], inputs[:-1, 2] = own, own[:-1], own[1:]
        if len(openings) > 1:
            inputs[openings, 1] = inputs[np.array(openings) - 1, 2] = 0
        return self._dense.scores(inputs.reshape(len(own), -1), variants)


@cache
def trained_reader() -> ActReader:
    return ActReader(load_weights("acts"))


def spelling_of(token: str) -> str:
    """The form in which the vocabulary lists a token."""
    if token[0].isalpha():
        return token[:LONGEST_TOKEN].replace("'", "")
    return "0" if token[0].isdigit() else "?" if "?" in token else "." if token[0] == "\n" else token[0]


def suffix_of(word: str) -> int:
    fits = (at for at, end in enumerate(SUFFIXES) if end and word.endswith(end) and len(word) > len(end) + 2)
    return next(fits, 0)
