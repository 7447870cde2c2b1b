"""The index that documents are added to and searched in."""

from collections.abc import Collection, Iterable
from datetime import datetime

from nucleate.graph.search.catalogue import Catalogue
from nucleate.graph.search.channels import Mode, channels_for
from nucleate.graph.search.evidence import Evidence
from nucleate.graph.search.query import Query, read_query
from nucleate.graph.search.ranking import Ranking
from nucleate.graph.search.records import Document, Match, Where
from nucleate.language.encoder import Encoder

ANYWHERE = Where()


class TextIndex:
    """Finds documents without keeping their texts. It reads the first 8,000 characters of each.

    Searches change nothing and may overlap each other, but not `add`.
    """

    def __init__(self, encoder: Encoder) -> None:
        self._catalogue = Catalogue(encoder)

    def add(self, documents: Iterable[Document]) -> None:
        """Append documents in the order of the log."""
        for document in documents:
            self._catalogue.add(document)

    def search(
        self,
        query: str,
        *,
        now: datetime,
        k: int,
        mode: Mode = "hybrid",
        where: Where = ANYWHERE,
        hint: str = "",
        favoured_thread: str | None = None,
        without: Collection[str] = (),
    ) -> list[Match]:
        """The best `k` documents over the relevance floor, best first.

        `hint` is the recent text of the thread. It affects only the order, unless the query leans on
        it ("how much was it?"). `without` names `CHANNELS` to switch off.
        """
        channels = channels_for(mode, without)
        read = self.read(query, hint, now, channels)
        return self.rank(read, channels, k, where, favoured_thread) if query.strip() else []

    def read(self, query: str, hint: str, now: datetime, channels: Collection[str]) -> Query:
        return read_query(query, hint, now, self._catalogue, channels)

    def rank(
        self, query: Query, channels: Collection[str], k: int, where: Where, favoured_thread: str | None
    ) -> list[Match]:
        allowed = self._catalogue.allowed(where)
        if k < 1 or not allowed.any():
            return []
        evidence = Evidence(query, self._catalogue, channels)
        return Ranking(evidence, self._catalogue, channels, favoured_thread).best(allowed, k)

    def __len__(self) -> int:
        return len(self._catalogue.keys) - 1

    @property
    def nbytes(self) -> int:
        """An estimate of the memory held, without the encoder's."""
        return self._catalogue.nbytes
