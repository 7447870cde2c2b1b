"""Fetching the model, and distilling it once into the table that the encoder reads."""

import os
from pathlib import Path
from tempfile import NamedTemporaryFile
from zipfile import BadZipFile, is_zipfile

import numpy as np
from numpy.typing import NDArray

from nucleate.language.embedding.encoder import Encoder, EncoderError, LexicalEncoder, MiniLMEncoder
from nucleate.language.embedding.vectors import LIMIT

REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
FILES = ("model.safetensors", "tokenizer.json")
TENSOR = "embeddings.word_embeddings.weight"
CACHE_FILE = "minilm-1.npz"
COMMON_DIRECTIONS = 3
FIXED_POINT_SCALE = 4096
TABLE_SCALE = 500

REMEDY = (
    f"Set NUCLEATE_MODEL to a folder that holds {' and '.join(FILES)} from {REPOSITORY}, "
    "or NUCLEATE_ENCODER=lexical, which needs no model."
)


def load_encoder(name: str, *, cache: Path, model: Path | None = None) -> Encoder:
    """Load `minilm` or `lexical`. The model is read from the folder `model`, or fetched once into `cache`."""
    if name == LexicalEncoder.name:
        return LexicalEncoder()
    if name != "minilm":
        raise EncoderError(f"There is no encoder named {name!r}. Choose minilm or lexical.")
    if model:
        return MiniLMEncoder(*_distill(model))
    try:
        with np.load(cache / CACHE_FILE) as cached:
            return MiniLMEncoder(cached["table"], cached["tokenizer"].tobytes().decode())
    except (OSError, ValueError, KeyError, EOFError, BadZipFile):
        table, tokenizer = _distill(_download())
    _save(cache / CACHE_FILE, table, tokenizer)
    return MiniLMEncoder(table, tokenizer)


def is_cached(cache: Path) -> bool:
    """Whether `minilm` can be loaded without a download."""
    return is_zipfile(cache / CACHE_FILE)


def _download() -> Path:
    from huggingface_hub import hf_hub_download

    try:
        paths = [hf_hub_download(REPOSITORY, name) for name in FILES]
    except Exception as error:  # the hub's client lets through the errors of whichever HTTP library it uses
        raise EncoderError(f"Could not fetch {REPOSITORY} ({type(error).__name__}). {REMEDY}") from error
    return Path(paths[0]).parent


def _distill(folder: Path) -> tuple[NDArray[np.int8], str]:
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(folder / FILES[0], framework="numpy") as tensors:
            embeddings = tensors.get_tensor(TENSOR)
        return _without_common_directions(embeddings), (folder / FILES[1]).read_text("utf-8")
    except (OSError, SafetensorError) as error:
        raise EncoderError(f"Could not read the model in {folder} ({error}). {REMEDY}") from error


def _without_common_directions(embeddings: NDArray[np.float32]) -> NDArray[np.int8]:
    """Remove the mean and the top principal directions, which all words share.

    Every matrix product is of whole numbers, so that each machine arrives at the same table.
    """
    table = np.rint(embeddings * FIXED_POINT_SCALE).astype(np.float64)
    table -= np.rint(table.mean(axis=0))
    _, axes = np.linalg.eigh(table.T @ table)
    common = np.rint(axes[:, -COMMON_DIRECTIONS:] * FIXED_POINT_SCALE)
    table -= (table @ common) @ common.T / FIXED_POINT_SCALE**2
    table *= TABLE_SCALE / FIXED_POINT_SCALE
    distilled: NDArray[np.int8] = np.rint(table, out=table).clip(-LIMIT, LIMIT, out=table).astype(np.int8)
    return distilled


def _save(path: Path, table: NDArray[np.int8], tokenizer: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, delete=False) as temporary:
            np.savez(temporary, table=table, tokenizer=np.frombuffer(tokenizer.encode(), np.uint8))
            os.fchmod(temporary.fileno(), 0o644)
        Path(temporary.name).replace(path)
    except OSError as error:
        raise EncoderError(
            f"Could not write {path} ({error}). Set NUCLEATE_CACHE to another folder."
        ) from error
