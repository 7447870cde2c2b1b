"""The index that documents are added to and searched in."""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime

import numpy as np

from nucleate.graph.search.catalogue import Catalogue
from nucleate.graph.search.likeness import Likeness
from nucleate.graph.search.query import Query, read_query
from nucleate.graph.search.ranking import Ranking
from nucleate.graph.search.records import Document, Match, Where
from nucleate.language.encoder import Encoder

BATCH_CHARACTERS = 256_000
"""What is done once for each distinct word costs less in a large batch, which takes more memory."""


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


class TextIndex:
    """Finds documents without keeping their texts. Every word counts, but only the start for meaning.

    Searches change nothing and may overlap each other, but not `add`.
    """

    def __init__(self, encoder: Encoder) -> None:
        self._catalogue = Catalogue(encoder)

    def add(self, documents: Iterable[Document]) -> None:
        """Append documents in the order of the log."""
        for batch in _batches(documents):
            self._catalogue.add(batch)

    def read(self, query: str, hint: str, now: datetime, channels: Collection[str]) -> Query:
        """`hint` is the recent text of the thread.

        It affects only the order, unless the query leans on it ("how much was it?").
        """
        return read_query(query, hint, now, self._catalogue, channels)

    def rank(
        self, query: Query, channels: Collection[str], k: int, where: Where, favoured_thread: str | None
    ) -> list[Match]:
        """The best `k` documents over the relevance floor, best first."""
        allowed = self._catalogue.allowed(where)
        if k < 1 or not np.count_nonzero(allowed):
            return []
        likeness = Likeness(query, self._catalogue, channels)
        return Ranking(likeness, self._catalogue, channels, favoured_thread).best(allowed, k)

    def __len__(self) -> int:
        return len(self._catalogue.keys) - 1

    @property
    def nbytes(self) -> int:
        """An estimate of the memory held, without the encoder's."""
        return self._catalogue.nbytes
