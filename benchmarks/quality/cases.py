"""One labelled stream, and a memory of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from nucleate import Memory, Settings
from nucleate.language.embedding.model import load_encoder
from nucleate.language.embedding.vectors import LENGTH, Vector
from nucleate.language.text import split_words

Case = dict[str, Any]
Table = dict[str, dict[str, float]]
"""For each method, its figures by name."""

SPACE = "quality"


@contextmanager
def remembered(case: Case) -> Iterator[Memory]:
    common = {"space": SPACE, "timezone": case.get("timezone", "UTC")}
    with TemporaryDirectory() as folder, Memory(folder) as memory:
        memory.publish(event | common for event in case["events"])
        if until := case.get("now"):
            memory.advance(SPACE, datetime.fromisoformat(until))
        yield memory


def text_in(event: Case) -> str:
    return str(event.get("text") or event.get("title") or "")


def plain_vectors(texts: list[str]) -> Vector:
    """The default encoder's, at unit length."""
    settings = Settings()
    encoder = load_encoder("minilm", cache=settings.cache, model=settings.model)
    return np.array([encoder.vector(encoder.terms(split_words(text))) / LENGTH for text in texts], np.float32)


def mean(values: list[float] | list[bool]) -> float:
    return sum(values) / len(values) if values else float("nan")
