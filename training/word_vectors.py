"""A vector for each word from all-MiniLM-L6-v2's output, which knows that a boiler goes with radiators.

The encoder's input table hardly does. Running the transformer once a word, here, costs the fold nothing.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from nucleate import Settings
from nucleate.language.embedding import word_bags
from nucleate.language.embedding.encoder import FIRST_WORD_PIECE, MiniLMEncoder
from nucleate.language.embedding.model import load_encoder
from nucleate.language.embedding.vectors import LIMIT
from nucleate.language.lexicon import EMPTY_WORDS
from nucleate.language.network import WEIGHT_STEP, Weights, word_rows
from nucleate.language.text import split_words
from training.labelled import FOLDER, Message
from training.learning import Array

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
BATCH = 256

ROUNDS, RATE, DECAY = 2000, 2.0, 1e-3


@cache
def minilm() -> MiniLMEncoder:
    encoder = load_encoder("minilm", cache=Settings().cache, model=Settings().model)
    assert isinstance(encoder, MiniLMEncoder)
    return encoder


def common_words(among: int) -> set[str]:
    pieces = map(minilm().tokenizer.id_to_token, range(FIRST_WORD_PIECE, FIRST_WORD_PIECE + among))
    return {piece for piece in pieces if piece and piece.isascii() and piece.isalpha()}


def topic_table(messages: Iterable[Message]) -> Weights:
    """The table of `word_bags`: the model's whole words, everyday ones, and those of these messages."""
    encoder = minilm()
    seen = {word for each in messages for word in split_words(each.text) if word.isascii() and word.isalpha()}
    seen |= {*(FOLDER / "everyday.txt").read_text("utf-8").partition("\n")[2].split()}
    words = sorted((common_words(encoder.tokenizer.get_vocab_size()) | seen) - EMPTY_WORDS)
    vectors = np.rint(word_vectors(words, word_bags.DIMENSIONS) * word_bags.LENGTH).clip(-LIMIT, LIMIT)
    weights = np.rint([term.weight * word_bags.WEIGHT_STEPS for term in encoder.terms(words)])
    return {
        "words": np.frombuffer("\n".join(words).encode(), np.uint8),
        "weights": weights.astype(np.uint8),
        "vectors": vectors.astype(np.int8),
    }


def subject_direction(topics: Weights) -> Weights:
    """The direction that separates subjects from vague words, by logistic regression on `subjects.txt`."""
    rows = word_rows(topics)
    _, subjects, vague = re.split(r"\[\w+\]", (FOLDER / "subjects.txt").read_text("utf-8"))
    labelled = {word: float(text is subjects) for text in (vague, subjects) for word in text.split()}
    known = [word for word in labelled if word in rows]
    inputs = topics["vectors"][[rows[word] for word in known]] / word_bags.LENGTH
    labels = np.array([labelled[word] for word in known])
    direction, bias = np.zeros(word_bags.DIMENSIONS), 0.0
    for _ in range(ROUNDS):
        errors = 1 / (1 + np.exp(-inputs @ direction - bias)) - labels
        direction -= RATE * (errors @ inputs / len(known) + DECAY * direction)
        bias -= RATE * errors.mean()
    return {
        "direction": np.rint(direction / WEIGHT_STEP).astype(np.int32),
        "bias": np.rint(np.array([bias]) / WEIGHT_STEP).astype(np.int32),
        "vague": np.frombuffer(" ".join(word for word in labelled if not labelled[word]).encode(), np.uint8),
    }


def word_vectors(words: Sequence[str], dimensions: int) -> Array:
    """Unit vectors along the principal directions."""
    vectors = _unit(np.concatenate([_outputs(words[at : at + BATCH]) for at in range(0, len(words), BATCH)]))
    vectors -= vectors.mean(axis=0)
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1]
    return _unit(vectors @ axes[:, :dimensions])


@cache
def _model() -> tuple[Any, Tokenizer]:
    import onnxruntime

    session = onnxruntime.InferenceSession(hf_hub_download(REPOSITORY, "onnx/model.onnx"))
    tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json"))
    tokenizer.enable_padding()
    return session, tokenizer


def _outputs(words: Sequence[str]) -> Array:
    session, tokenizer = _model()
    encoded = tokenizer.encode_batch(list(words))
    ids, mask = np.array([each.ids for each in encoded]), np.array([each.attention_mask for each in encoded])
    (states,) = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})
    summed: Array = (states * mask[:, :, None]).sum(axis=1, dtype=np.float32)
    return summed


def _unit(vectors: Array) -> Array:
    scaled: Array = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return scaled
