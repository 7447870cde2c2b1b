"""The words that the act network knows, and what it is told of each before training."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

import numpy as np

from nucleate import Settings
from nucleate.language.embedding import word_bags
from nucleate.language.embedding.encoder import FIRST_WORD_PIECE, MiniLMEncoder
from nucleate.language.embedding.model import load_encoder
from nucleate.language.embedding.vectors import DIMENSIONS
from nucleate.language.lexicon import EMPTY_WORDS
from nucleate.language.reader.acts import END, ROLES, SUFFIXES, UNKNOWN, suffix_of

COMMON_PIECES = 16_000
OWN_VECTOR_FROM = 4
"""A word seen this often gets a trained vector of its own, on top of its pretrained one."""

PRETRAINED_LENGTH = 8
TOPICAL_LENGTH = 5


@cache
def minilm() -> MiniLMEncoder:
    encoder = load_encoder("minilm", cache=Settings().cache, model=Settings().model)
    assert isinstance(encoder, MiniLMEncoder)
    return encoder


def common_words(among: int = COMMON_PIECES) -> set[str]:
    pieces = map(minilm().tokenizer.id_to_token, range(FIRST_WORD_PIECE, FIRST_WORD_PIECE + among))
    return {piece for piece in pieces if piece and piece.isascii() and piece.isalpha()}


class Vocabulary:
    """Row 0 is padding. Words that training never saw are known through all-MiniLM-L6-v2's vectors."""

    def __init__(self, spellings: Iterable[str]) -> None:
        encoder, counts, common = minilm(), Counter(spellings), common_words()
        markers = ["<padding>", END, *(f"<{role}>" for role in ROLES)]
        unknowns = [UNKNOWN + suffix for suffix in SUFFIXES]
        self.words = [*markers, *unknowns, *sorted(common | counts.keys())]
        self.rows = {word: row for row, word in enumerate(self.words)}
        self.first_unknown, self.first_word = len(markers), len(markers) + len(unknowns)
        self.suffixes = np.array(
            [0] * len(markers) + [*range(len(unknowns))] + [*map(suffix_of, self.words[self.first_word :])]
        )
        owners = [*markers, UNKNOWN, *(word for word in self.words if counts[word] >= OWN_VECTOR_FROM)]
        own = {word: row for row, word in enumerate(owners)}
        self.own_count, self.no_own = len(own), own[UNKNOWN]
        self.own_rows = np.array([own.get(word, self.no_own) for word in self.words])
        self.pretrained = np.zeros((len(self.words), DIMENSIONS + word_bags.DIMENSIONS), np.float32)
        for row, word in enumerate(self.words[self.first_word :], self.first_word):
            vector = encoder.table[encoder.tokenizer.encode(word, add_special_tokens=False).ids].sum(axis=0)
            self.pretrained[row, :DIMENSIONS] = vector * (PRETRAINED_LENGTH / (np.linalg.norm(vector) or 1))
            if word.isalpha() and word not in EMPTY_WORDS:
                self.pretrained[row, DIMENSIONS:] = word_bags.bag_embedding([word]).vector * (
                    TOPICAL_LENGTH / word_bags.LENGTH
                )
