"""The index that documents are added to and searched in."""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import Literal

import numpy as np

from nucleate.graph.recall.search.corpus import Corpus, Document, Filter, Match
from nucleate.graph.recall.search.query import Query, read_query
from nucleate.graph.recall.search.ranking import Ranking
from nucleate.graph.recall.search.scoring import DocumentScores
from nucleate.language.embedding.encoder import Encoder

BATCH_CHARACTERS = 256_000
"""A large batch takes more memory, but repeats less of the work for each distinct word."""

Mode = Literal["keyword", "semantic", "hybrid"]

CHANNELS = (
    "words",  # the query's words, by root
    "exact",  # the very text, every content word, or a rare name or code
    "related",  # words whose vectors are near those of the query's words
    "meaning",  # the document's vector
    "neighbours",  # words and meaning of the turns around it
    "speaker",  # said by someone whom the query names
    "time",  # said in or soon after a time that the query names
    "dating",  # has a word of time, when the query is about one
    "novelty",  # brings up words that have not been used lately
    "personal",  # in the first person
    "hint",
    "thread",
)

_OFF_BY_MODE = {
    "keyword": {"related", "meaning"},
    "semantic": {"words", "exact"},
    "hybrid": set(),
}


class TextIndex:
    """Finds documents without keeping their texts. All words are indexed, but only the start is embedded.

    Searches change nothing, and may run at the same time as each other but not as `add`.
    """

    def __init__(self, encoder: Encoder) -> None:
        self._corpus = Corpus(encoder)

    def add(self, documents: Iterable[Document]) -> None:
        """Append documents in the order of the log."""
        for batch in _batches(documents):
            self._corpus.add(batch)

    def read(self, query: str, hint: str, now: datetime, channels: Collection[str]) -> Query:
        """Parse a query. `hint` is the recent text of the thread.

        The hint affects only the order, unless the query refers back to it ("how much was it?").
        """
        return read_query(query, hint, now, self._corpus, channels)

    def rank(
        self, query: Query, channels: Collection[str], k: int, where: Filter, favoured_thread: str | None
    ) -> list[Match]:
        """Return the best `k` documents over the relevance floor, best first."""
        allowed = self._corpus.allowed(where)
        if k < 1 or not np.count_nonzero(allowed):
            return []
        scores = DocumentScores(query, self._corpus, channels)
        return Ranking(scores, self._corpus, channels, favoured_thread).best(allowed, k)

    def __len__(self) -> int:
        return len(self._corpus.keys) - 1

    @property
    def nbytes(self) -> int:
        """An estimate of the memory held, without the encoder's."""
        return self._corpus.nbytes


def channels_for(mode: Mode, without: Collection[str]) -> frozenset[str]:
    """Return the channels that a mode uses, except those in `without`."""
    if mode not in _OFF_BY_MODE:
        raise ValueError(f"There is no search mode {mode!r}. Choose from {', '.join(_OFF_BY_MODE)}.")
    if unknown := sorted(set(without).difference(CHANNELS)):
        raise ValueError(f"There is no search channel {unknown[0]!r}. Choose from {', '.join(CHANNELS)}.")
    return frozenset(CHANNELS).difference(without, _OFF_BY_MODE[mode])


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        if (size := size + len(document.text)) >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
