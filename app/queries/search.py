"""Recall, with each space's transcript kept up to date with the store."""

from collections.abc import Callable, Collection
from functools import cached_property, partial

from nucleate.graph.core.node import EdgeKey
from nucleate.graph.core.space import Space
from nucleate.graph.recall.activation import Adjacency
from nucleate.graph.recall.hits import adjacent_nodes, hit_of
from nucleate.graph.recall.indexes import NODE_BYTES, EventIndex
from nucleate.graph.recall.prompt import prompt_for
from nucleate.graph.recall.retrieval import Question, Retrieval
from nucleate.graph.recall.revealing import events_to_reveal
from nucleate.graph.store.base import Store
from nucleate.language.embedding.encoder import Encoder
from nucleate.queries.outdated import OutdatedSpaces
from nucleate.schemas import Hit, Prompt
from nucleate.streams.core.cache import LruCache, SpaceCache, gc_paused
from nucleate.streams.core.codec import event_from
from nucleate.streams.core.pages import events_between


class SearchService:
    """Transcripts are built on first use, and evicted least recently used first."""

    def __init__(self, store: Store, cache: SpaceCache, encoder: Callable[[], Encoder]) -> None:
        self._store, self._cache, self._load_encoder = store, cache, encoder
        self._transcripts = LruCache[EventIndex](cache.budget)
        self.outdated = OutdatedSpaces(store)

    @cached_property
    def _encoder(self) -> Encoder:
        return self._load_encoder()

    def recall(self, space: str, question: Question, *, reveal: bool = True) -> list[Hit]:
        """Secrets are masked, but with `reveal` not those that the question asks for."""
        if (asking := self.asking(space)) is None:
            return []
        hits = [hit_of(asking, each) for each in asking.answer(question)]
        self._complete(asking, hits, question.text if reveal else None)
        return hits

    def reveal(self, space: str, query: str, hits: list[Hit]) -> None:
        """Give their whole text to the hits whose secrets a query asks for."""
        if asking := self.asking(space):
            self._complete(asking, hits, query)

    def _complete(self, asking: Retrieval, hits: list[Hit], query: str | None) -> None:
        """Read what the transcript lacks: the rest of a long message, and the secrets asked for."""
        space, transcript = asking.space, asking.events
        partial_hits = {
            position: hit
            for hit in hits
            for lacking in (transcript.truncated, transcript.masked if query else {})
            if hit.type == "event" and (position := lacking.get(hit.id)) is not None
        }
        rows = self._store.events_at(space.meta.name, partial_hits) if partial_hits else ()
        found = [space.masked(event_from(row)) for row in rows]
        holding = [each for each in found if each.is_masked]
        wanted = events_to_reveal(asking, query, holding) if query and holding else set()
        for logged in found:
            partial_hits[logged.position].text = (
                logged.unmasked if logged.id in wanted else logged.event
            ).wording

    def adjacent(self, space: str, question: Question) -> list[Hit]:
        asking = self.asking(space)
        return [hit_of(asking, each) for each in adjacent_nodes(asking, question)] if asking else []

    def prompt(self, space: str, message: str | None, thread: str | None, max_tokens: int) -> Prompt:
        if (asking := self.asking(space)) is None:
            return Prompt(text="", recalled=[])
        if message is None:
            latest = asking.events.latest.get(thread or "")
            message = asking.events.documents[latest[-1]].text if latest else ""
        return prompt_for(asking, message, thread, max_tokens, partial(self._complete, asking))

    def asking(self, name: str) -> Retrieval | None:
        """The space as the store has it now. None if it is empty."""
        space = self._cache.current(name, self._encoder if name in self._transcripts else None)
        if space.meta.empty:
            self.drop(name)
            return None
        web = Adjacency(space, partial(self._event_edges, name))
        return Retrieval(space, self._transcript(space), web, self._encoder)

    def drop(self, name: str) -> None:
        self._transcripts.drop([name])

    def _event_edges(self, space: str, node_ids: Collection[str]) -> list[tuple[EdgeKey, float]]:
        return [(EdgeKey(*row[:3]), row.weight) for row in self._store.edges_from(space, node_ids)]

    def _transcript(self, space: Space) -> EventIndex:
        meta, transcript = space.meta, self._transcripts.get(space.meta.name)
        if transcript is None or not transcript.is_valid_for(meta):
            transcript = EventIndex(self._encoder, meta)
        elif transcript.position >= meta.position:
            return transcript
        # One that an error has left half filled must not be found again.
        self.drop(meta.name)
        rows = events_between(self._store, meta.name, transcript.position, meta.position)
        with gc_paused():
            transcript.add(map(space.masked, map(event_from, rows)))
        # Until a refold ends, it is not known which of the messages answer a request for a secret.
        if not meta.refolding:
            self._transcripts.put(meta.name, transcript, transcript.nbytes + NODE_BYTES * len(space.nodes))
        return transcript
