"""Recall, with each space's index of events kept up to date with the store."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from nucleate.graph.core.node import EdgeKey
from nucleate.graph.core.space import Space
from nucleate.graph.decisions.queries import depth
from nucleate.graph.recall.hits import adjacent_nodes, hit_of
from nucleate.graph.recall.indexes import NODE_BYTES, EventIndex
from nucleate.graph.recall.prompt import prompt_for
from nucleate.graph.recall.retrieval import EVENTS, Question, Retrieval
from nucleate.graph.recall.revealing import events_to_reveal
from nucleate.graph.recall.search.corpus import Filter
from nucleate.graph.store.base import Store
from nucleate.language.embedding.encoder import Encoder
from nucleate.language.embedding.word_bags import content_words_in
from nucleate.language.lexicon import root_of
from nucleate.queries.nodes import kinds
from nucleate.schemas import Depth, Hit, Prompt, limits
from nucleate.schemas.results.recall import RecallMode
from nucleate.streams.core.cache import LruCache, SpaceCache, gc_paused
from nucleate.streams.core.codec import event_from
from nucleate.streams.core.pages import events_between


class SearchService:
    """Indexes are built on first use, and evicted least recently used first."""

    def __init__(self, store: Store, cache: SpaceCache, encoder: Callable[[], Encoder]) -> None:
        self._store, self._cache, self._encoder = store, cache, encoder
        self._indexes = LruCache[EventIndex](cache.budget)

    def find(
        self,
        space: str,
        query: str,
        k: int,
        mode: RecallMode,
        only: Collection[str] = (),
        current_thread: str | None = None,
        min_score: float = 0.0,
        *,
        reveal: bool = True,
        **filters: Any,
    ) -> list[Hit]:
        """`recall` from plain arguments. The `filters` are the fields of `Filter`."""
        if unknown := set(only) - {EVENTS, *kinds()}:
            choices = ", ".join([EVENTS, *sorted(kinds())])
            raise ValueError(f"There is no kind {min(unknown)!r}. Choose from {choices}.")
        question = Question(query, k, mode, only, Filter(**filters), current_thread, min_score)
        return self.recall(space, question, reveal=reveal)

    def recall(self, space: str, question: Question, *, reveal: bool = True) -> list[Hit]:
        """Secrets are masked, but with `reveal` not those that the question asks for."""
        if (retrieval := self.retrieval(space)) is None:
            return []
        hits = [hit_of(retrieval, each) for each in retrieval.answer(question)]
        self._complete(retrieval, hits, question.text if reveal else None)
        return hits

    def reveal(self, space: str, query: str, hits: list[Hit]) -> None:
        """Give their whole text to the hits whose secrets a query asks for."""
        if retrieval := self.retrieval(space):
            self._complete(retrieval, hits, query)

    def _complete(self, retrieval: Retrieval, hits: list[Hit], query: str | None) -> None:
        """Read what the index lacks: the rest of a long message, and the secrets asked for."""
        space, index = retrieval.space, retrieval.events
        partial_hits = {
            position: hit
            for hit in hits
            for lacking in (index.truncated, index.masked if query else {})
            if hit.type == "event" and (position := lacking.get(hit.id)) is not None
        }
        rows = self._store.events_at(space.meta.name, partial_hits) if partial_hits else ()
        found = [space.masked(event_from(row)) for row in rows]
        holding = [each for each in found if each.is_masked]
        wanted = events_to_reveal(retrieval, query, holding) if query and holding else set()
        for logged in found:
            partial_hits[logged.position].text = (
                logged.unmasked if logged.id in wanted else logged.event
            ).wording

    def adjacent(self, space: str, topic: str, k: int) -> list[Hit]:
        if (retrieval := self.retrieval(space)) is None:
            return []
        return [hit_of(retrieval, each) for each in adjacent_nodes(retrieval, Question(topic, k))]

    def depth(self, space: str, topic: str) -> Depth:
        if (retrieval := self.retrieval(space)) is None:
            return Depth(more=False, counts={})
        found = retrieval.direct(Question(topic, only=kinds()), "", all_kinds=False)
        return depth(retrieval.space, topic, (retrieval.space.nodes[each.vertex.id] for each in found))

    def prompt(self, space: str, message: str | None, thread: str | None, max_tokens: int) -> Prompt:
        if (retrieval := self.retrieval(space)) is None:
            return Prompt(text="", recalled=[])
        if message is None:
            latest = retrieval.events.latest.get(thread or "")
            message = retrieval.events.documents[latest[-1]].text if latest else ""
        return prompt_for(retrieval, message, thread, max_tokens, partial(self._complete, retrieval))

    def wrong_events(self, space: str, wrong: str, right: str) -> tuple[list[str], str | None]:
        """The ids and the speaker of what a correction replaces. A message with the right words stays."""
        retrieval = self.retrieval(space)
        if retrieval is None:
            return [], None
        documents = retrieval.events.documents
        if wrong in documents:
            ids = [wrong]
        elif node := retrieval.space.nodes.get(wrong):
            ids = [each for each in getattr(node, "evidence", []) if each in documents]
        else:
            sought, news = _roots(wrong), _roots(right) - _roots(wrong)
            hits = self.recall(space, Question(wrong, limits.EVIDENCE_IDS, "keyword", [EVENTS]))
            ids = [
                hit.id
                for hit in hits
                if sought and sought <= (own := _roots(hit.text)) and not (news and news <= own)
            ]
        return ids, documents[ids[0]].speaker if ids else None

    def retrieval(self, name: str) -> Retrieval | None:
        """A search over the space as the store has it now, or None if the space is empty."""
        space = self._cache.current(name, self._encoder() if name in self._indexes else None)
        if space.meta.empty:
            self.drop(name)
            return None
        return Retrieval(space, self._index(space), partial(self._event_edges, name), self._encoder())

    def drop(self, name: str) -> None:
        self._indexes.drop([name])

    def _event_edges(self, space: str, node_ids: Collection[str]) -> list[tuple[EdgeKey, float]]:
        return [(EdgeKey(*row[:3]), row.weight) for row in self._store.edges_from(space, node_ids)]

    def _index(self, space: Space) -> EventIndex:
        meta, index = space.meta, self._indexes.get(space.meta.name)
        if index is None or not index.is_valid_for(meta):
            index = EventIndex(self._encoder(), meta)
        elif index.position >= meta.position:
            return index
        # One that an error has left half filled must not be found again.
        self.drop(meta.name)
        rows = events_between(self._store, meta.name, index.position, meta.position)
        with gc_paused():
            index.add(map(space.masked, map(event_from, rows)))
        # Until a refold ends, it is not known which of the messages answer a request for a secret.
        if not meta.refolding:
            self._indexes.put(meta.name, index, index.nbytes + NODE_BYTES * len(space.nodes))
        return index


def _roots(text: str) -> set[str]:
    return set(map(root_of, content_words_in(text)))
