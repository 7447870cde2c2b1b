"""The reader's word pieces: the part of the pretrained model's 250,000 that its languages need.

A piece that is dropped does not make a word unknown. The word is cut into shorter pieces.
"""

import json
import unicodedata
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from tokenizers import AddedToken, Tokenizer, models, normalizers, pre_tokenizers
from wordfreq import top_n_list

from training.learning import Array

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TABLE = "embeddings.word_embeddings.weight"

ROWS = 64_000
WORDS = (
    {"en": 60_000}
    | dict.fromkeys(("de", "es", "fr", "pt", "it", "zh"), 30_000)
    | dict.fromkeys(("ar", "da", "hi", "id", "ja", "ko", "lt", "nl", "pl", "ru", "sh", "sv", "tr"), 2_500)
)
"""How many of each language's most frequent words should keep their pieces."""

COMMON_PIECES, COMMON_IN_A_SCRIPT = 10_000, 300
"""The pretrained model's most frequent pieces are kept, whatever their language."""

OPENING, CLOSING, UNKNOWN, MASK = 0, 2, 3, 250_001
"""Rows of the pretrained table. A line break, which that model never saw, takes the vector of its mask."""

FRAME = [("< opening >", 0.0), ("< closing >", 0.0), ("< unknown >", 0.0)]
"""The first rows of the reader's table. No text can give these names, since it is cut at spaces."""

LOWER_CASE_BONUS = 2.0
CLIPPED_SHARE = 1e-4


class Piece(NamedTuple):
    row: int
    text: str
    score: float
    """The logarithm of its frequency."""


def write_pieces(folder: Path) -> None:
    vocabulary = json.loads(_downloaded("tokenizer.json").read_text("utf-8"))
    kept = sorted(_most_needed(_in_lower_case(vocabulary["model"]["vocab"])))
    tokenizer = _tokenizer(kept)
    tokenizer.add_tokens([AddedToken("\n", normalized=False, lstrip=True, rstrip=True)])
    (folder / "pieces.json").write_text(tokenizer.to_str(), "utf-8")
    table = pretrained(TABLE)[[OPENING, CLOSING, UNKNOWN, *(each.row for each in kept), MASK]]
    np.save(folder / "pieces.npy", np.rint(table / vector_steps()).clip(-127, 127).astype(np.int8))


def pretrained(name: str) -> Array:
    with safe_open(_downloaded("model.safetensors"), framework="numpy") as tensors:
        tensor: Array = tensors.get_tensor(name)
        return tensor


@cache
def vector_steps() -> Array:
    """For each dimension, the value of one step of the 8-bit table."""
    steps: Array = np.quantile(np.abs(pretrained(TABLE)[::16]), 1 - CLIPPED_SHARE, axis=0) / 127
    return steps.astype(np.float32)


@cache
def _downloaded(name: str) -> Path:
    return Path(hf_hub_download(REPOSITORY, name))


def _tokenizer(pieces: list[Piece]) -> Tokenizer:
    """Case is dropped: people type carelessly, and the table then needs no capitalized copies."""
    tokenizer = Tokenizer(models.Unigram([*FRAME, *(each[1:] for each in pieces)], len(FRAME) - 1))
    straight = [
        normalizers.Replace(*pair) for pair in ("\u2019'", "\u2018'", '\u201c"', '\u201d"', '\u201e"')
    ]
    tokenizer.normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase(), *straight])
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    )
    return tokenizer


def _in_lower_case(scored: list[tuple[str, float]]) -> list[Piece]:
    """One piece for each spelling. A name or a German noun takes the row of its capitalized form."""
    best: dict[str, tuple[float, Piece]] = {}
    for row, (text, score) in enumerate(scored[UNKNOWN + 1 : MASK], UNKNOWN + 1):
        lower = text.lower()
        choice = score + LOWER_CASE_BONUS * (text == lower), Piece(row, lower, round(score, 3))
        best[lower] = max(choice, best.get(lower, choice))
    return sorted(piece for _, piece in best.values())


def _most_needed(pieces: list[Piece]) -> list[Piece]:
    whole, need, scripts = _tokenizer(pieces), Counter[int](), Counter[str]()
    for language, count in WORDS.items():
        for rank, encoded in enumerate(whole.encode_batch(top_n_list(language, count)), 1):
            for number in encoded.ids:
                need[number - len(FRAME)] += count // rank
    for number, (_, text, _) in enumerate(pieces):
        scripts[script := unicodedata.name(text[-1], "").partition(" ")[0]] += 1
        common = number < COMMON_PIECES or scripts[script] <= COMMON_IN_A_SCRIPT
        if common or len(text) == 1 or text.strip("\u2581:.").isdigit():
            need[number] += 3
    return [pieces[number] for number, _ in need.most_common(ROWS) if number >= 0]
