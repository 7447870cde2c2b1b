"""All that is kept of the documents, a row for each."""

import math
from collections.abc import Sequence

import numpy as np

from nucleate.graph.recall.search import tuning
from nucleate.graph.recall.search.columns import (
    ENTRY_BYTES,
    NOBODY,
    TILE_ROWS,
    Column,
    Directions,
    Flags,
    RowLists,
    Rows,
    Values,
    with_room,
)
from nucleate.graph.recall.search.postings import Postings
from nucleate.graph.recall.search.records import Document, Filter, seconds_of
from nucleate.graph.recall.search.terms import FIRST_PERSON, TIME_WORDS, digest_of
from nucleate.language.embedding.encoder import Encoder
from nucleate.language.text import READ_CHARACTERS, index_words, split_words

LENT = np.array([1, *tuning.FROM_EARLIER, *tuning.FROM_LATER], np.float32)[:, None]
"""For each line of a passage, how much it lends to the first."""

PREVIOUS, NEXT = 1, 1 + len(tuning.FROM_EARLIER)
"""The lines of a passage with the turn just before, and the one just after."""

KEY_BYTES = 48
FULL_NOVELTY = math.log1p(tuning.FULL_NOVELTY_WORDS)


class ThreadLinks:
    """Links documents of one thread and kind, unless a long silence lies between them."""

    def __init__(self) -> None:
        self._passages = np.zeros((TILE_ROWS, len(LENT)), np.intp, order="F")
        """A row for each document's passage, laid out so that each line of all passages is in one piece."""

        self._rows = 1
        self._latest: dict[tuple[str | None, str], tuple[int, float]] = {}

    def add(self, documents: Sequence[Document], times: Sequence[float]) -> None:
        first, previous = self._rows, []
        for row, (document, seconds) in enumerate(zip(documents, times, strict=True), first):
            thread = document.thread, document.kind
            latest, then = self._latest.get(thread, (NOBODY, seconds))
            previous.append(NOBODY if abs(seconds - then) > tuning.NEIGHBOUR_SILENCE else latest)
            self._latest[thread] = row, seconds
        rows = np.arange(first, first + len(previous))
        self._rows += len(rows)
        self._passages = passages = with_room(self._passages, self._rows)
        passages[rows, 0], passages[rows, PREVIOUS] = rows, previous
        earlier = rows
        for turns in range(max(len(tuning.FROM_EARLIER), len(tuning.FROM_LATER))):
            earlier = passages[earlier, PREVIOUS]
            if turns < len(tuning.FROM_EARLIER):
                passages[rows, PREVIOUS + turns] = earlier
            if turns < len(tuning.FROM_LATER):
                passages[earlier, NEXT + turns] = rows
        passages[NOBODY] = NOBODY

    def passages(self, rows: Rows) -> Rows:
        """The rows, then those 1, 2… turns earlier, then those 1, 2… turns later: a line for each."""
        return self._passages.T.take(rows, axis=1)

    def spread(self, values: Values) -> Values:
        """For every document, the highest value in its passage, faded by distance."""
        around = values.take(self._passages.T)
        around *= LENT
        highest: Values = np.maximum.reduce(around)[: len(values)]
        return highest

    @property
    def nbytes(self) -> int:
        return self._passages.nbytes + ENTRY_BYTES * len(self._latest)


class Corpus:
    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self.keys: list[int | str] = [""]
        self.postings = Postings(encoder)
        self.threads = ThreadLinks()
        self.directions = Directions()

        self.seconds = Column(np.float64)
        self.digests = Column(np.uint64)
        self.substance = Column(np.float32)
        """The length that the vector would have had: the root of its words' summed weights."""
        self.novelty = Column(np.float32)
        self.asks = Column(np.bool_)
        self.personal = Column(np.bool_)
        self.dating = Column(np.bool_)

        self.by_speaker = RowLists()
        self.by_name = RowLists()
        """By each word of the speaker's name."""
        self.by_thread = RowLists()
        self.by_kind = RowLists()
        self.by_tag = RowLists()

    def add(self, documents: Sequence[Document]) -> None:
        seconds = [seconds_of(document.at, "at") for document in documents]
        texts = [document.text[:READ_CHARACTERS] for document in documents]
        said = [split_words(text) for text in texts]
        topics = []
        for row, (document, words) in enumerate(zip(documents, said, strict=True), len(self.keys)):
            self._label(row, document)
            # People address each other by name whatever the topic.
            topics.append([term for term in self.encoder.terms(words) if term.word not in self.by_name])
        novel = self.postings.add(
            [index_words(document.text, words) for document, words in zip(documents, said, strict=True)]
        )
        self.keys += [document.key for document in documents]
        self.threads.add(documents, seconds)
        self.directions.extend(self.encoder.vectors(topics))
        self.seconds.extend(seconds)
        self.digests.extend([digest_of(text) for text in texts])
        self.substance.extend([math.sqrt(sum([term.weight for term in terms])) for terms in topics])
        self.novelty.extend([min(1.0, math.log1p(count) / FULL_NOVELTY) for count in novel])
        self.asks.extend(["?" in text for text in texts])
        self.personal.extend([not FIRST_PERSON.isdisjoint(words) for words in said])
        self.dating.extend([not TIME_WORDS.isdisjoint(words) for words in said])

    def _label(self, row: int, document: Document) -> None:
        if document.speaker is not None:
            self.by_speaker[document.speaker.casefold()].append(row)
            for name in split_words(document.speaker):
                self.by_name[name].append(row)
        if document.thread is not None:
            self.by_thread[document.thread].append(row)
        self.by_kind[document.kind].append(row)
        for tag in document.tags:
            self.by_tag[tag].append(row)

    def having(self, lists: RowLists, *labels: str) -> Flags:
        """Which documents have any of the labels."""
        flags = np.zeros(len(self.keys), np.bool_)
        flags[lists.rows(*labels)] = True
        return flags

    def allowed(self, where: Filter) -> Flags:
        flags = np.zeros(len(self.keys), np.bool_)
        flags[NOBODY + 1 :] = True
        if where.since is not None:
            flags &= self.seconds.values >= seconds_of(where.since, "since")
        if where.until is not None:
            flags &= self.seconds.values < seconds_of(where.until, "until")
        if where.kinds:
            flags &= self.having(self.by_kind, *where.kinds)
        for tag in where.tags:
            flags &= self.having(self.by_tag, tag)
        if where.thread is not None:
            flags &= self.having(self.by_thread, where.thread)
        if where.speaker is not None:
            flags &= self.having(self.by_speaker, where.speaker.casefold())
        return flags

    @property
    def nbytes(self) -> int:
        parts = [part for part in vars(self).values() if hasattr(part, "nbytes")]
        return KEY_BYTES * len(self.keys) + sum(int(part.nbytes) for part in parts)
