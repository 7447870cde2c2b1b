"""Cutting a message into the word pieces that the reader's networks take, and looking up their vectors."""

import re
from functools import cache, cached_property, lru_cache
from importlib.resources import as_file

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from nucleate.language.lexicon import DATA
from nucleate.language.text import LONGEST_WORD

MODEL = DATA / "reader"
OPENING, CLOSING = 0, 1
"""The rows that frame every text. The tokenizer never gives them."""

CHUNK = re.compile(r"\n\s*|\S+")
"""No piece crosses a space, so each of these is cut by itself, and a common one only once."""

CACHED_CHUNKS = 1 << 15

Cut = tuple[tuple[int, ...], tuple[tuple[int, int], ...]]
"""The rows of a chunk's pieces, and their spans in it."""


class Pieces:
    """The pieces of a text. Most texts are small talk, so where each piece lies is found only if asked."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.rows = [row for chunk in CHUNK.findall(text) for row in _cut(chunk)[0]]

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        chunks = ((chunk.start(), _cut(chunk[0])[1]) for chunk in CHUNK.finditer(self._text))
        return [(at + start, at + stop) for at, spans in chunks for start, stop in spans]


def _cut(chunk: str) -> Cut:
    return (_cached_cut if len(chunk) <= LONGEST_WORD else _fresh_cut)(chunk)


def _fresh_cut(chunk: str) -> Cut:
    encoded = _tokenizer().encode(chunk, add_special_tokens=False)
    return tuple(encoded.ids), tuple(encoded.offsets)


_cached_cut = lru_cache(maxsize=CACHED_CHUNKS)(_fresh_cut)


@cache
def vectors() -> NDArray[np.int8]:
    """The pretrained vector of each piece. The file is mapped, so processes share it and load only a part."""
    with as_file(MODEL / "pieces.npy") as path:
        return np.asarray(np.load(path, mmap_mode="r"))


@cache
def _tokenizer() -> Tokenizer:
    return Tokenizer.from_str((MODEL / "pieces.json").read_text("utf-8"))
