"""Answering a question: the events and the nodes of a space are searched, and ranked in one list."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from nucleate.graph.core.clock import zone_or_offset
from nucleate.graph.core.space import Space
from nucleate.graph.decisions.queries import positions_near
from nucleate.graph.decisions.tuning import CLOSE
from nucleate.graph.facts.nodes import (
    CORRECTIONS,
    Assertion,
    StoredCorrection,
    current_assertions,
    latest_correction,
)
from nucleate.graph.intents.nodes import StoredIntent
from nucleate.graph.recall import tuning
from nucleate.graph.recall.activation import EventEdges, ScoredVertex, Vertex, evidence_of, spread
from nucleate.graph.recall.indexes import EventIndex, NodeIndex
from nucleate.graph.recall.search.corpus import ANYWHERE, Filter, Match
from nucleate.graph.recall.search.query import channels_for, read_query
from nucleate.graph.recall.search.ranking import rank
from nucleate.language.embedding.encoder import Encoder
from nucleate.schemas.moments import EPOCH
from nucleate.schemas.results.recall import RecallMode

EVENTS = "events"


@dataclass(frozen=True)
class Question:
    text: str
    k: int = 10
    mode: RecallMode = "hybrid"
    only: Collection[str] = ()
    """The plurals of the types of node that may be returned, and `EVENTS`. Empty allows all."""

    where: Filter = ANYWHERE
    current_thread: str | None = None
    min_score: float = 0.0
    without: Collection[str] = ()
    """Search channels to turn off, for measuring what each one adds."""

    @property
    def wants_events(self) -> bool:
        return not self.only or EVENTS in self.only


class Retrieval:
    """A space with its indexes, ready to be searched."""

    def __init__(self, space: Space, events: EventIndex, event_edges: EventEdges, encoder: Encoder) -> None:
        self.space, self.events, self.event_edges, self._encoder = space, events, event_edges, encoder
        clock = space.meta.clock or EPOCH
        self.now = clock.astimezone(zone_or_offset(space.meta.timezone, clock))

    def answer(self, question: Question) -> list[ScoredVertex]:
        """Return the best `question.k` events and nodes, best first."""
        hint = self.events.hint(question.current_thread)
        if question.mode == "deep":
            found = self._deep(question, hint)
        else:
            found = self.direct(question, hint, all_kinds=False)
        wanted = [
            each
            for each in found
            if each.score >= question.min_score and self._is_wanted(each.vertex, question)
        ]
        best = self._mix(_best_first(wanted), question)
        if question.wants_events:
            best = corrections_first(self.space, self.events, best)
        return best[: question.k]

    def _mix(self, ranked: list[ScoredVertex], question: Question) -> list[ScoredVertex]:
        """Take the best `k`, with nodes limited to their share as long as there are enough events."""
        events, nodes = ([each for each in ranked if each.vertex.is_event is kind] for kind in (True, False))
        share = tuning.DEEP_NODES_SHARE if question.mode == "deep" else tuning.NODES_SHARE
        nodes = nodes[: max(math.ceil(share * question.k), question.k - len(events))]
        # An event such as `decide` only repeats the node that it made, unless it holds a secret.
        assertions = [
            node for each in nodes if isinstance(node := self.space.nodes[each.vertex.id], Assertion)
        ]
        recorded = {event_id for node in assertions for event_id in node.evidence} - self.events.masked.keys()
        events = [
            each
            for each in events
            if each.vertex.id not in recorded or not self.events.is_record(each.vertex.id)
        ]
        return _best_first(events[: question.k] + nodes)[: question.k]

    def direct(self, question: Question, hint: str, *, all_kinds: bool) -> list[ScoredVertex]:
        """Return the best events and every relevant node, without following any edge."""
        corpus, only = self.events.corpus, () if all_kinds else question.only
        channels = channels_for("hybrid" if question.mode == "deep" else question.mode, question.without)
        if not question.text.strip() or not len(corpus):
            return []
        query, found = read_query(question.text, hint, self.now, corpus, channels), list[ScoredVertex]()
        if not only or EVENTS in only:
            count = max(question.k, tuning.SEEDS) if all_kinds else question.k
            matches = rank(corpus, query, count, question.where, question.current_thread)
            found += [
                ScoredVertex(Vertex(each.key, True), each.score, _channels_matched(each)) for each in matches
            ]
        if set(only) != {EVENTS}:
            nodes = sorted(self.space.index(NodeIndex).search(query, self._encoder))
            found += [self._node_found(each, question.current_thread) for each in nodes]
        return found

    def _node_found(self, match: Match, thread: str | None) -> ScoredVertex:
        node = self.space.nodes[match.key]
        score = tuning.NODE_DISCOUNT * match.score * node.rank_factor(self.now)
        if isinstance(node, StoredIntent) and node.live and thread is not None:
            here = any(self.events.fits(each, Filter(thread=thread)) for each in node.evidence)
            score = min(1.0, score + tuning.CURRENT_THREAD_BONUS * here)
        return ScoredVertex(Vertex(node.id, False), score, _channels_matched(match))

    def _is_wanted(self, vertex: Vertex, question: Question) -> bool:
        """A node passes the filters if one of its latest events does."""
        if vertex.is_event:
            return question.wants_events and self.events.fits(vertex.id, question.where)
        node = self.space.nodes[vertex.id]
        if not node.caption or (question.only and node.plural not in question.only):
            return False
        where = question.where
        return where == ANYWHERE or any(self.events.fits(each, where) for each in evidence_of(node))

    def activate(self, first: list[ScoredVertex]) -> dict[Vertex, ScoredVertex]:
        return spread(self.space, self.event_edges, _best_first(first)[: tuning.SEEDS])

    def _deep(self, question: Question, hint: str) -> list[ScoredVertex]:
        """Spread activation from the direct hits, then search again with the most active nodes' titles."""
        first = self.direct(question, hint, all_kinds=True)
        matched = {each.vertex.id for each in first}
        first += [
            ScoredVertex(Vertex(node_id, False), tuning.NEAR_POSITION * close, int(close >= CLOSE))
            for node_id, close in positions_near(self.space, question.text).items()
            if node_id not in matched and question.text.strip()
        ]
        activated = self.activate(first)
        found = dict(activated)
        nodes = _best_first(each for each in found.values() if not each.vertex.is_event)
        titles = [
            getattr(self.space.nodes[each.vertex.id], "title", "")
            for each in nodes[: tuning.EXPANSION_TITLES]
        ]
        second = self.direct(question, " ".join([hint, *titles]), all_kinds=True) if titles else []
        for share, hits in ((tuning.SECOND_ROUND, second), (1.0, first)):
            for each in hits:
                activation = activated[each.vertex].score if each.vertex in activated else 0
                score = share * each.score + tuning.GRAPH_SHARE * activation
                before = found.get(each.vertex, ScoredVertex(each.vertex, 0.0))
                path = before.path if before.path and not each.channels_matched else ((each.vertex, None),)
                found[each.vertex] = ScoredVertex(
                    each.vertex, min(1.0, max(score, before.score)), each.channels_matched, path
                )
        return [
            each
            if each.vertex.is_event
            or getattr(self.space.nodes[each.vertex.id], "contradicted", True) is False
            else each._replace(score=tuning.INDIRECT_FACTOR * each.score)
            for each in found.values()
        ]


def correction_of(space: Space, vertex: Vertex) -> str | None:
    """Return the id of the event that corrects this event, or the evidence of this node."""
    if not space.index(CORRECTIONS).by_key:
        return None
    if vertex.is_event:
        wrong = [vertex.id]
    else:
        node = space.nodes[vertex.id]
        wrong = evidence_of(node) if getattr(node, "status", "") == "corrected" else []
    correction = next(filter(None, (latest_correction(space, each) for each in wrong)), None)
    return "".join(correction.evidence[:1]) if correction else None


def corrections_first(space: Space, events: EventIndex, found: list[ScoredVertex]) -> list[ScoredVertex]:
    """Put a correction first if it, or the event that it corrects, is a good direct match."""
    if not current_assertions(space, StoredCorrection, 1):
        return found
    first: dict[Vertex, ScoredVertex] = {}
    for each in found:
        own = each.vertex.is_event and events.documents[each.vertex.id].kind == "correct"
        correction_id = correction_of(space, each.vertex) or (each.vertex.id if own else None)
        if correction_id and each.channels_matched and each.score >= tuning.CORRECTED_SHARE * found[0].score:
            correction = Vertex(correction_id, True)
            first.setdefault(correction, ScoredVertex(correction, found[0].score, 2, each.path))
    return [*first.values(), *(each for each in found if each.vertex not in first)]


def _best_first(found: Iterable[ScoredVertex]) -> list[ScoredVertex]:
    return sorted(found, key=lambda each: -each.score)


def _channels_matched(match: Match) -> int:
    return match.by_words + match.by_meaning
