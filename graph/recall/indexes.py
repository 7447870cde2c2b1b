"""The search indexes of a space: one for its events, and one for its nodes."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from nucleate.graph.core.clock import zone_or_offset
from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.space import Index
from nucleate.graph.episodes.nodes import thread_name
from nucleate.graph.recall import tuning
from nucleate.graph.recall.search.columns import with_capacity
from nucleate.graph.recall.search.corpus import ANYWHERE, Corpus, Document, Filter, Match
from nucleate.graph.recall.search.postings import key_of
from nucleate.graph.recall.search.query import Query
from nucleate.language.embedding.encoder import Encoder, Term
from nucleate.language.embedding.vectors import DIMENSIONS, LENGTH
from nucleate.language.secrets import find_secrets
from nucleate.language.text import split_words

KEPT_CHARACTERS = 1000
DOCUMENT_BYTES = 400

NODE_BYTES = 3_000
"""The memory that `NodeIndex` takes for each node."""


class EventIndex:
    """The text index of a space's events, and the start of each event's masked text."""

    def __init__(self, encoder: Encoder, meta: SpaceMeta) -> None:
        self.corpus = Corpus(encoder)
        self._generation, self._zone = meta.generation, meta.timezone
        self.position = meta.start
        self.documents: dict[str, Document] = {}
        self.truncated: dict[str, int] = {}
        """The positions of the events whose text is longer than what is kept."""

        self.masked: dict[str, int] = {}
        """The positions of the events that hold secrets."""

        self.latest: dict[str, deque[str]] = defaultdict(partial(deque, maxlen=tuning.HINT_TURNS))
        self._characters = 0

    def is_valid_for(self, meta: SpaceMeta) -> bool:
        """A refold may change the log, and a new time zone changes the local time of every event."""
        return (meta.generation, meta.timezone) == (self._generation, self._zone)

    def add(self, events: Iterable[LoggedEvent]) -> None:
        self.corpus.add(self._register(events))

    def _register(self, events: Iterable[LoggedEvent]) -> Iterator[Document]:
        """Keep the start of each masked text, and yield the unmasked text so that secrets can be found."""
        for logged in events:
            event, self.position = logged.event, logged.position
            if not event.in_graph:
                continue
            speaker, thread = vars(event).get("speaker"), thread_name(event)
            at = logged.at.astimezone(zone_or_offset(event.timezone or self._zone, logged.at))
            tags, author = tuple(event.tags), vars(event).get("forwarded_from")
            document = Document(logged.id, event.wording, at, speaker, thread, event.type, tags, author)
            if logged.is_masked:
                self.masked[logged.id] = logged.position
            yield document._replace(text=self._with_secrets(logged, thread)) if logged.is_masked else document
            if len(document.text) > KEPT_CHARACTERS:
                self.truncated[logged.id] = logged.position
                document = document._replace(text=document.text[:KEPT_CHARACTERS])
            self.documents[logged.id] = document
            self.latest[thread].append(logged.id)
            self._characters += len(document.text)

    def _with_secrets(self, logged: LoggedEvent, thread: str) -> str:
        """Append the kinds of the event's secrets or, for a bare answer, the turns that asked for it."""
        unmasked = logged.unmasked.wording
        kinds = " ".join(sorted({each.kind for each in find_secrets(unmasked)}))
        return f"{unmasked} {kinds or self.hint(thread)}"

    def is_record(self, event_id: str) -> bool:
        return self.documents[event_id].kind not in ("chat", "calendar", "activity", "correct")

    def hint(self, thread: str | None) -> str:
        """Return the text of the last few turns of a thread."""
        turns = () if thread is None else self.latest.get(thread, ())
        return " ".join(self.documents[each].text for each in turns)

    def fits(self, event_id: str, where: Filter) -> bool:
        if (document := self.documents.get(event_id)) is None:
            return False
        if where == ANYWHERE:
            return True
        during = (where.since is None or where.since <= document.at) and (
            where.until is None or document.at < where.until
        )
        by = where.speaker is None or where.speaker.casefold() == (document.speaker or "").casefold()
        labelled = document.kind in (where.kinds or [document.kind]) and set(where.tags) <= set(document.tags)
        return during and by and labelled and where.thread in (None, document.thread)

    @property
    def nbytes(self) -> int:
        """An estimate of the memory that the index takes."""
        return self.corpus.nbytes + DOCUMENT_BYTES * len(self.documents) + self._characters


class NodeIndex(Index[StoredNode]):
    """Searches the captions of nodes. Changes are applied at the next search, so the fold pays little."""

    of = StoredNode

    def __init__(self) -> None:
        self._changed: dict[str, StoredNode | None] = {}
        self._rows: dict[str, int] = {}
        self._ids: list[str] = []
        self._captions: list[str] = []
        self._by_root: dict[str, set[int]] = defaultdict(set)
        self._vectors = np.zeros((0, DIMENSIONS), np.float32)

    def put(self, node: StoredNode) -> None:
        self._changed[node.id] = node

    def drop(self, node: StoredNode) -> None:
        self._changed[node.id] = None

    def _apply_changes(self, encoder: Encoder) -> None:
        topics: dict[int, list[Term]] = {}
        for node_id, node in self._changed.items():
            caption, row = node.caption if node else "", self._rows.get(node_id)
            if caption == ("" if row is None else self._captions[row]):
                continue
            row = self._new_row(node_id) if row is None else row
            for word in split_words(self._captions[row]):
                self._by_root[key_of(word)].discard(row)
            for word in (words := split_words(caption)):
                self._by_root[key_of(word)].add(row)
            self._captions[row], topics[row] = caption, encoder.terms(words)
        self._changed.clear()
        if topics:
            self._vectors = with_capacity(self._vectors, len(self._ids))
            self._vectors[list(topics)] = encoder.vectors(list(topics.values()))

    def _new_row(self, node_id: str) -> int:
        row = self._rows[node_id] = len(self._ids)
        self._ids.append(node_id)
        self._captions.append("")
        return row

    def search(self, query: Query, encoder: Encoder) -> list[Match]:
        """Return every relevant node, in no fixed order."""
        self._apply_changes(encoder)
        terms, channels = [each for each in query.terms if each.is_content], query.channels
        shares, total = defaultdict[int, float](float), sum(each.weight for each in terms)
        for each in terms if "words" in channels else ():
            for row in self._by_root.get(key_of(each.word), ()):
                shares[row] += each.weight / total
        cosines = np.zeros(len(self._ids))
        if "meaning" in channels:
            vector = encoder.vector(encoder.terms([each.word for each in terms]))
            cosines[:] = np.vecdot(self._vectors[: len(self._ids)], vector) / LENGTH**2
        relevant = {row for row, share in shares.items() if share >= tuning.LEAST_SHARE}
        relevant.update((cosines >= tuning.LEAST_COSINE).nonzero()[0].tolist())
        measures = ("words" in channels) + ("meaning" in channels) or 1
        return [self._match(row, shares[row], cosines.item(row), measures) for row in relevant]

    def _match(self, row: int, share: float, cosine: float, measures: int) -> Match:
        score = (share + min(max(cosine / tuning.FULL_COSINE, 0), 1)) / measures
        return Match(self._ids[row], score, share > 0, cosine >= tuning.MATCHING_COSINE)
