"""One question put to a space: events and nodes are searched, and their scores made one list."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from nucleate.graph.core.clock import zone_or_offset
from nucleate.graph.core.space import Space
from nucleate.graph.decisions.queries import positions_near
from nucleate.graph.decisions.tuning import CLOSE
from nucleate.graph.facts.nodes import Assertion, Assertions, StoredCorrection
from nucleate.graph.intents.nodes import StoredIntent
from nucleate.graph.recall import tuning
from nucleate.graph.recall.activation import Activation, Adjacency, Vertex, evidence_of, spread
from nucleate.graph.recall.indexes import EventIndex, NodeIndex
from nucleate.graph.recall.search.index import channels_for
from nucleate.graph.recall.search.records import ANYWHERE, Filter, Match
from nucleate.language.embedding.encoder import Encoder
from nucleate.schemas import EdgeType
from nucleate.schemas.moments import EPOCH
from nucleate.schemas.results.recall import RecallMode

EVENTS = "events"


@dataclass(frozen=True)
class Question:
    text: str
    k: int = 10
    mode: RecallMode = "hybrid"
    only: Collection[str] = ()
    """Plurals of the kinds that may be returned. Empty allows all."""

    where: Filter = ANYWHERE
    current_thread: str | None = None
    min_score: float = 0.0
    without: Collection[str] = ()

    @property
    def wants_events(self) -> bool:
        return not self.only or EVENTS in self.only


class ScoredVertex(NamedTuple):
    spot: Vertex
    score: float
    agreeing: int = 0
    """How many of words and meaning led to it."""

    path: tuple[tuple[Vertex, EdgeType | None], ...] = ()


def correction_of(space: Space, spot: Vertex) -> str | None:
    """The event that puts an event right, or a node that rested on wrong ones."""
    holdings = space.index(Assertions)
    if not holdings.corrections:
        return None
    if spot.is_event:
        wrong = [spot.id]
    else:
        node = space.nodes[spot.id]
        wrong = evidence_of(node) if getattr(node, "status", "") == "corrected" else []
    correction = next(filter(None, map(holdings.correction_of, wrong)), None)
    return "".join(correction.evidence[:1]) if correction else None


def corrections_first(space: Space, events: EventIndex, found: list[ScoredVertex]) -> list[ScoredVertex]:
    """A correction comes first when it, or what it replaces, matches by itself."""
    if not space.index(Assertions).holding[StoredCorrection].pairs:
        return found
    first: dict[Vertex, ScoredVertex] = {}
    for each in found:
        own = each.spot.is_event and events.documents[each.spot.id].kind == "correct"
        right = correction_of(space, each.spot) or (each.spot.id if own else None)
        if right and each.agreeing and each.score >= tuning.CORRECTED_SHARE * found[0].score:
            first.setdefault(
                Vertex(right, True), ScoredVertex(Vertex(right, True), found[0].score, 2, each.path)
            )
    return [*first.values(), *(each for each in found if each.spot not in first)]


class Retrieval:
    def __init__(self, space: Space, events: EventIndex, adjacency: Adjacency, encoder: Encoder) -> None:
        self.space, self.events, self.adjacency, self._encoder = space, events, adjacency, encoder
        clock = space.meta.clock or EPOCH
        self.now = clock.astimezone(zone_or_offset(space.meta.timezone, clock))

    def answer(self, question: Question) -> list[ScoredVertex]:
        hint = self.events.hint(question.current_thread)
        if question.mode == "deep":
            found = self._deep(question, hint)
        else:
            found = self.direct(question, hint, everything=False)
        wanted = [
            each
            for each in found
            if each.score >= question.min_score and self._is_wanted(each.spot, question)
        ]
        ranked = _best_first(wanted)
        events, nodes = ([each for each in ranked if each.spot.is_event is kind] for kind in (True, False))
        share = tuning.DEEP_NODES_SHARE if question.mode == "deep" else tuning.NODES_SHARE
        nodes = nodes[: max(math.ceil(share * question.k), question.k - len(events))]
        # A recorded event says no more than the node that it made, unless it holds a secret.
        held = [node for each in nodes if isinstance(node := self.space.nodes[each.spot.id], Assertion)]
        made = {event_id for node in held for event_id in node.evidence} - self.events.masked.keys()
        events = [
            each for each in events if each.spot.id not in made or not self.events.is_record(each.spot.id)
        ]
        best = _best_first(events[: question.k] + nodes)[: question.k]
        if question.wants_events:
            best = corrections_first(self.space, self.events, best)
        return best[: question.k]

    def direct(self, question: Question, hint: str, *, everything: bool) -> list[ScoredVertex]:
        """What matches by itself: the best events, and every relevant node."""
        index, only = self.events.index, () if everything else question.only
        channels = channels_for("hybrid" if question.mode == "deep" else question.mode, question.without)
        if not question.text.strip() or not len(index):
            return []
        query, found = index.read(question.text, hint, self.now, channels), list[ScoredVertex]()
        if not only or EVENTS in only:
            count = max(question.k, tuning.SEEDS) if everything else question.k
            matches = index.rank(query, channels, count, question.where, question.current_thread)
            found += [
                ScoredVertex(Vertex(str(each.key), True), each.score, _agreeing(each)) for each in matches
            ]
        if set(only) != {EVENTS}:
            cards = sorted(self.space.index(NodeIndex).search(query, channels, self._encoder))
            found += [self._node_found(each, question.current_thread) for each in cards]
        return found

    def _node_found(self, match: Match, thread: str | None) -> ScoredVertex:
        node = self.space.nodes[str(match.key)]
        score = tuning.NODE_DISCOUNT * match.score * node.rank_factor(self.now)
        if isinstance(node, StoredIntent) and node.live and thread is not None:
            here = any(self.events.fits(each, Filter(thread=thread)) for each in node.evidence)
            score = min(1.0, score + tuning.OPEN_HERE * here)
        return ScoredVertex(Vertex(node.id, False), score, _agreeing(match))

    def _is_wanted(self, spot: Vertex, question: Question) -> bool:
        """A node passes the filters if one of its latest events does."""
        if spot.is_event:
            return question.wants_events and self.events.fits(spot.id, question.where)
        node = self.space.nodes[spot.id]
        if not node.caption or (question.only and node.plural not in question.only):
            return False
        where = question.where
        return where == ANYWHERE or any(self.events.fits(each, where) for each in evidence_of(node))

    def activate(self, first: list[ScoredVertex]) -> dict[Vertex, Activation]:
        seeds = _best_first(first)[: tuning.SEEDS]
        return spread({each.spot: each.score for each in seeds}, self.adjacency.links_of)

    def _deep(self, question: Question, hint: str) -> list[ScoredVertex]:
        """Spread from the first round's hits, and ask again with the nodes that lit up most."""
        first = self.direct(question, hint, everything=True)
        matched = {each.spot.id for each in first}
        first += [
            ScoredVertex(Vertex(node_id, False), tuning.NEAR_POSITION * close, int(close >= CLOSE))
            for node_id, close in positions_near(self.space, question.text).items()
            if node_id not in matched and question.text.strip()
        ]
        lit = self.activate(first)
        found = {spot: ScoredVertex(spot, each.activation, 0, each.path) for spot, each in lit.items()}
        nodes = _best_first(each for each in found.values() if not each.spot.is_event)
        titles = [
            getattr(self.space.nodes[each.spot.id], "title", "") for each in nodes[: tuning.ASKED_AGAIN_WITH]
        ]
        second = self.direct(question, " ".join([hint, *titles]), everything=True) if titles else []
        for share, hits in ((tuning.SECOND_ROUND, second), (1.0, first)):
            for each in hits:
                score = share * each.score + tuning.GRAPH_SHARE * (
                    lit[each.spot].activation if each.spot in lit else 0
                )
                before = found.get(each.spot, ScoredVertex(each.spot, 0.0))
                path = before.path if before.path and not each.agreeing else ((each.spot, None),)
                found[each.spot] = ScoredVertex(
                    each.spot, min(1.0, max(score, before.score)), each.agreeing, path
                )
        return [
            each
            if each.spot.is_event or getattr(self.space.nodes[each.spot.id], "contradicted", True) is False
            else each._replace(score=tuning.WAYPOINT * each.score)
            for each in found.values()
        ]


def _best_first(found: Iterable[ScoredVertex]) -> list[ScoredVertex]:
    return sorted(found, key=lambda each: -each.score)


def _agreeing(match: Match) -> int:
    return match.by_words + match.by_meaning
