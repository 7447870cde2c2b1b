"""All that is kept of the documents, a row for each."""

import math
from collections.abc import Sequence

import numpy as np

from nucleate.graph.search import cues, tuning
from nucleate.graph.search.columns import NOBODY, Column, Directions, Flags, RowLists
from nucleate.graph.search.postings import Postings
from nucleate.graph.search.records import Document, Where, seconds_of
from nucleate.graph.search.threads import Threads
from nucleate.graph.search.tokens import digest_of, words_to_file
from nucleate.language.encoder import Encoder
from nucleate.language.words import READ_CHARACTERS, split_words

KEY_BYTES = 48
FULL_NOVELTY = math.log1p(tuning.FULL_NOVELTY_WORDS)


class Catalogue:
    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self.keys: list[int | str] = [""]
        self.postings = Postings(encoder)
        self.threads = Threads()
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
            [words_to_file(document.text, words) for document, words in zip(documents, said, strict=True)]
        )
        self.keys += [document.key for document in documents]
        self.threads.add(documents, seconds)
        self.directions.extend(self.encoder.vectors(topics))
        self.seconds.extend(seconds)
        self.digests.extend([digest_of(text) for text in texts])
        self.substance.extend([math.sqrt(sum([term.weight for term in terms])) for terms in topics])
        self.novelty.extend([min(1.0, math.log1p(count) / FULL_NOVELTY) for count in novel])
        self.asks.extend(["?" in text for text in texts])
        self.personal.extend([not cues.FIRST_PERSON.isdisjoint(words) for words in said])
        self.dating.extend([not cues.TIME_WORDS.isdisjoint(words) for words in said])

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

    def allowed(self, where: Where) -> Flags:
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
