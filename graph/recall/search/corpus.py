"""Documents, and what the index keeps about them in one row for each."""

import math
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from nucleate.graph.recall.search import tuning
from nucleate.graph.recall.search.columns import (
    ENTRY_BYTES,
    NO_ROW,
    TILE_ROWS,
    Column,
    Flags,
    RowLists,
    Rows,
    Values,
    VectorColumn,
    with_capacity,
)
from nucleate.graph.recall.search.postings import Postings
from nucleate.language.embedding.encoder import Encoder
from nucleate.language.text import READ_CHARACTERS, index_words, split_words

TURN_WEIGHTS = np.array([1, *tuning.FROM_EARLIER, *tuning.FROM_LATER], np.float32)[:, None]
"""A passage is a document and the turns around it. This is how much each of them counts."""

PREVIOUS, NEXT = 1, 1 + len(tuning.FROM_EARLIER)
"""The positions in a passage of the turn just before the document, and of the turn just after it."""

BATCH_CHARACTERS = 256_000
"""A large batch takes more memory, but repeats less of the work for each distinct word."""
KEY_BYTES = 48
FULL_NOVELTY = math.log1p(tuning.FULL_NOVELTY_WORDS)

FIRST_PERSON = frozenset({"i", "i'd", "i'll", "i'm", "i've", "im", "me", "my", "our", "we", "we're", "we've"})

_DAYS = "monday tuesday wednesday thursday friday saturday sunday yesterday today tonight tomorrow"
_SPANS = "morning night days week weeks weekend month months year years ago last next recently since"
TIME_WORDS = frozenset(f"{_DAYS} {_SPANS}".split())


class Document(NamedTuple):
    """A text to be found by its `key`. `at` is in the space's zone."""

    key: str
    text: str
    at: datetime
    speaker: str | None = None
    thread: str | None = None
    kind: str = "chat"
    tags: Sequence[str] = ()
    forwarded_from: str | None = None


class Filter(NamedTuple):
    """Which documents may be returned. The others still count as the neighbours of those."""

    since: datetime | None = None
    until: datetime | None = None
    """Exclusive."""
    kinds: Collection[str] = ()
    """Any of these. Empty allows every kind."""
    tags: Collection[str] = ()
    """All of these."""
    thread: str | None = None
    speaker: str | None = None
    """The whole name, in any case."""


ANYWHERE = Filter()


class Match(NamedTuple):
    """A document that was found. With neither flag, only its neighbours or its date led to it."""

    key: str
    score: float
    """From 0 to 1. The first match has the share of the query that is covered, and the others have less."""

    by_words: bool
    """It has content words of the query, or the speaker and time if the query asks for nothing else."""

    by_meaning: bool
    """Its own vector, or the vectors of its words, agree with the query."""


def seconds_of(moment: datetime, name: str) -> float:
    """Return seconds since 1970. A naive time is refused, since it would be read in the host's zone."""
    if moment.utcoffset() is None:
        raise ValueError(f"{name}={moment.isoformat()} has no zone; give it the space's zone as its tzinfo")
    return moment.timestamp()


class ThreadLinks:
    """Links documents of one thread and kind, unless a long silence lies between them."""

    def __init__(self) -> None:
        self._passages = np.zeros((TILE_ROWS, len(TURN_WEIGHTS)), np.intp, order="F")
        """A row for each passage. It is column-major, since a search reads one position of all passages."""

        self._rows = 1
        self._latest: dict[tuple[str | None, str], tuple[int, float]] = {}

    def add(self, documents: Sequence[Document], times: Sequence[float]) -> None:
        first, previous = self._rows, []
        for row, (document, seconds) in enumerate(zip(documents, times, strict=True), first):
            thread = document.thread, document.kind
            latest, then = self._latest.get(thread, (NO_ROW, seconds))
            previous.append(NO_ROW if abs(seconds - then) > tuning.NEIGHBOUR_SILENCE else latest)
            self._latest[thread] = row, seconds
        rows = np.arange(first, first + len(previous))
        self._rows += len(rows)
        self._passages = passages = with_capacity(self._passages, self._rows)
        passages[rows, 0], passages[rows, PREVIOUS] = rows, previous
        earlier = rows
        for turns in range(max(len(tuning.FROM_EARLIER), len(tuning.FROM_LATER))):
            earlier = passages[earlier, PREVIOUS]
            if turns < len(tuning.FROM_EARLIER):
                passages[rows, PREVIOUS + turns] = earlier
            if turns < len(tuning.FROM_LATER):
                passages[earlier, NEXT + turns] = rows
        passages[NO_ROW] = NO_ROW

    def passages(self, rows: Rows) -> Rows:
        """Return a line with these rows, a line for each earlier turn, and a line for each later turn."""
        return self._passages.T.take(rows, axis=1)

    def spread(self, values: Values) -> Values:
        """Give every document the highest value in its passage, weighted by distance."""
        around = values.take(self._passages.T)
        around *= TURN_WEIGHTS
        highest: Values = np.maximum.reduce(around)[: len(values)]
        return highest

    @property
    def nbytes(self) -> int:
        return self._passages.nbytes + ENTRY_BYTES * len(self._latest)


class Corpus:
    """Indexes documents without keeping their texts. All words are indexed, but only the start is embedded.

    Searches change nothing, and may run at the same time as each other but not as `add`.
    """

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self.keys: list[str] = [""]
        self.postings = Postings(encoder)
        self.threads = ThreadLinks()
        self.vectors = VectorColumn()

        self.seconds = Column(np.float64)
        self.digests = Column(np.uint64)
        self.substance = Column(np.float32)
        """The length of the vector before it was normalized: the root of its words' summed weights."""

        self.novelty = Column(np.float32)
        self.is_question = Column(np.bool_)
        self.first_person = Column(np.bool_)
        self.mentions_time = Column(np.bool_)

        self.by_speaker = RowLists()
        self.by_name = RowLists()
        """The rows by each word of the speaker's name."""

        self.by_thread = RowLists()
        self.by_kind = RowLists()
        self.by_tag = RowLists()

    def __len__(self) -> int:
        return len(self.keys) - 1

    def add(self, documents: Iterable[Document]) -> None:
        """Append documents in the order of the log."""
        for batch in _batches(documents):
            self._add_batch(batch)

    def _add_batch(self, documents: Sequence[Document]) -> None:
        seconds = [seconds_of(document.at, "at") for document in documents]
        texts = [document.text[:READ_CHARACTERS] for document in documents]
        word_lists = [split_words(text) for text in texts]
        topics = []
        for row, (document, words) in enumerate(zip(documents, word_lists, strict=True), len(self.keys)):
            self._label(row, document)
            # People address each other by name whatever the topic.
            topics.append([term for term in self.encoder.terms(words) if term.word not in self.by_name])
        novel = self.postings.add(
            [index_words(document.text, words) for document, words in zip(documents, word_lists, strict=True)]
        )
        self.keys += [document.key for document in documents]
        self.threads.add(documents, seconds)
        self.vectors.extend(self.encoder.vectors(topics))
        self.seconds.extend(seconds)
        self.digests.extend([digest_of(text) for text in texts])
        self.substance.extend([math.sqrt(sum([term.weight for term in terms])) for terms in topics])
        self.novelty.extend([min(1.0, math.log1p(count) / FULL_NOVELTY) for count in novel])
        self.is_question.extend(["?" in text for text in texts])
        self.first_person.extend([not FIRST_PERSON.isdisjoint(words) for words in word_lists])
        self.mentions_time.extend([not TIME_WORDS.isdisjoint(words) for words in word_lists])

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
        """Flag the documents that have any of the labels."""
        flags = np.zeros(len(self.keys), np.bool_)
        flags[lists.rows(*labels)] = True
        return flags

    def allowed(self, where: Filter) -> Flags:
        flags = np.zeros(len(self.keys), np.bool_)
        flags[NO_ROW + 1 :] = True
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
        """An estimate of the memory held, without the encoder's."""
        parts = [part for part in vars(self).values() if hasattr(part, "nbytes")]
        return KEY_BYTES * len(self.keys) + sum(int(part.nbytes) for part in parts)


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


def digest_of(text: str) -> int:
    """Return a hash that is the same for texts that differ only in case and spacing."""
    plain = " ".join(unicodedata.normalize("NFC", text[:READ_CHARACTERS]).casefold().split())
    return int.from_bytes(blake2b(plain.encode(errors="surrogatepass"), digest_size=8).digest())
