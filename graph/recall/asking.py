"""One question put to a space: events and nodes are searched, and their scores made one list."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from nucleate.graph.knowledge.briefing import bearing_on_or_around
from nucleate.graph.knowledge.holding import Holdings
from nucleate.graph.knowledge.tuning import CLOSE
from nucleate.graph.nodes.held import Held
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.nodes.state import StoredCorrection
from nucleate.graph.recall import tuning
from nucleate.graph.recall.cards import Cards
from nucleate.graph.recall.spreading import Lit, Spot, spread
from nucleate.graph.recall.transcript import Transcript
from nucleate.graph.recall.web import Web, evidence_of
from nucleate.graph.search import ANYWHERE, Match, Where
from nucleate.graph.search.channels import channels_for
from nucleate.graph.space import Space
from nucleate.graph.zones import zone_or_offset
from nucleate.language.encoder import Encoder
from nucleate.schemas import EdgeType
from nucleate.schemas.moments import EPOCH
from nucleate.schemas.recall import RecallMode

EVENTS = "events"


@dataclass(frozen=True)
class Question:
    text: str
    k: int = 10
    mode: RecallMode = "hybrid"
    only: Collection[str] = ()
    """Plurals of the kinds that may be returned. Empty allows all."""

    where: Where = ANYWHERE
    current_thread: str | None = None
    min_score: float = 0.0
    without: Collection[str] = ()


class Found(NamedTuple):
    spot: Spot
    score: float
    agreeing: int = 0
    """How many of words and meaning led to it."""

    path: tuple[tuple[Spot, EdgeType | None], ...] = ()


class Asking:
    def __init__(self, space: Space, transcript: Transcript, web: Web, encoder: Encoder) -> None:
        self.space, self.transcript, self.web, self._encoder = space, transcript, web, encoder
        clock = space.head.clock or EPOCH
        self.now = clock.astimezone(zone_or_offset(space.head.timezone, clock))

    def answer(self, question: Question) -> list[Found]:
        hint = self.transcript.hint(question.current_thread)
        if question.mode == "deep":
            found = self._deep(question, hint)
        else:
            found = self.direct(question, hint, everything=False)
        ranked = sorted(
            (
                each
                for each in found
                if each.score >= question.min_score and self._is_wanted(each.spot, question)
            ),
            key=lambda each: -each.score,
        )
        events, nodes = ([each for each in ranked if each.spot.is_event is kind] for kind in (True, False))
        share = tuning.DEEP_NODES_SHARE if question.mode == "deep" else tuning.NODES_SHARE
        nodes = nodes[: max(math.ceil(share * question.k), question.k - len(events))]
        # A recorded event says no more than the node that it made.
        held = [node for each in nodes if isinstance(node := self.space.nodes[each.spot.id], Held)]
        made = {event_id for node in held for event_id in node.evidence}
        events = [
            each for each in events if each.spot.id not in made or not self.transcript.is_record(each.spot.id)
        ]
        best = sorted(events[: question.k] + nodes, key=lambda each: -each.score)[: question.k]
        return self._corrections_first(best, question)[: question.k]

    def correction_of(self, spot: Spot) -> str | None:
        """The event that puts an event right, or a node that rested on wrong ones."""
        holdings = self.space.index(Holdings)
        if not holdings.corrections:
            return None
        node = None if spot.is_event else self.space.nodes[spot.id]
        wrong = (
            [spot.id]
            if node is None
            else evidence_of(node)
            if getattr(node, "status", "") == "corrected"
            else []
        )
        correction = next(filter(None, map(holdings.correction_of, wrong)), None)
        return "".join(correction.evidence[:1]) if correction else None

    def _corrections_first(self, found: list[Found], question: Question) -> list[Found]:
        """A correction comes first when it, or what it replaces, matches by itself."""
        if not self.space.index(Holdings).holding[StoredCorrection].pairs or not found:
            return found
        first: dict[Spot, Found] = {}
        for each in found:
            own = each.spot.is_event and self.transcript.documents[each.spot.id].kind == "correct"
            right = self.correction_of(each.spot) or (each.spot.id if own else None)
            near = each.agreeing and each.score >= tuning.CORRECTED_SHARE * found[0].score
            if right and near and (not question.only or EVENTS in question.only):
                first.setdefault(Spot(right, True), Found(Spot(right, True), found[0].score, 2, each.path))
        return [*first.values(), *(each for each in found if each.spot not in first)]

    def direct(self, question: Question, hint: str, *, everything: bool) -> list[Found]:
        """What matches by itself: the best events, and every relevant node."""
        index, only = self.transcript.index, () if everything else question.only
        channels = channels_for("hybrid" if question.mode == "deep" else question.mode, question.without)
        if not question.text.strip() or not len(index):
            return []
        query, found = index.read(question.text, hint, self.now, channels), list[Found]()
        if not only or EVENTS in only:
            count = max(question.k, tuning.SEEDS) if everything else question.k
            matches = index.rank(query, channels, count, question.where, question.current_thread)
            found += [Found(Spot(str(each.key), True), each.score, _agreeing(each)) for each in matches]
        if set(only) != {EVENTS}:
            cards = sorted(self.space.index(Cards).search(query, channels, self._encoder))
            found += [self._node_found(each, question.current_thread) for each in cards]
        return found

    def _node_found(self, match: Match, thread: str | None) -> Found:
        node = self.space.nodes[str(match.key)]
        score = tuning.NODE_DISCOUNT * match.score * node.standing(self.now)
        if isinstance(node, StoredIntent) and node.live and thread is not None:
            here = any(self.transcript.fits(each, Where(thread=thread)) for each in node.evidence)
            score = min(1.0, score + tuning.OPEN_HERE * here)
        return Found(Spot(node.id, False), score, _agreeing(match))

    def _is_wanted(self, spot: Spot, question: Question) -> bool:
        """A node passes the filters if one of its latest events does."""
        if spot.is_event:
            return (not question.only or EVENTS in question.only) and self.transcript.fits(
                spot.id, question.where
            )
        node = self.space.nodes[spot.id]
        if not node.caption or (question.only and node.plural not in question.only):
            return False
        where = question.where
        return where == ANYWHERE or any(self.transcript.fits(each, where) for each in evidence_of(node))

    def activate(self, first: list[Found]) -> dict[Spot, Lit]:
        seeds = sorted(first, key=lambda each: -each.score)[: tuning.SEEDS]
        return spread({each.spot: each.score for each in seeds}, self.web.links_of)

    def _deep(self, question: Question, hint: str) -> list[Found]:
        """Spread from the first round's hits, and ask again with the nodes that lit up most."""
        first = self.direct(question, hint, everything=True)
        matched = {each.spot.id for each in first}
        first += [
            Found(Spot(node_id, False), tuning.NEAR_POSITION * close, int(close >= CLOSE))
            for node_id, close in bearing_on_or_around(self.space, question.text).items()
            if node_id not in matched and question.text.strip()
        ]
        lit = self.activate(first)
        found = {spot: Found(spot, each.activation, 0, each.path) for spot, each in lit.items()}
        nodes = sorted(
            (each for each in found.values() if not each.spot.is_event), key=lambda each: -each.score
        )
        titles = [
            getattr(self.space.nodes[each.spot.id], "title", "") for each in nodes[: tuning.ASKED_AGAIN_WITH]
        ]
        second = self.direct(question, " ".join([hint, *titles]), everything=True) if titles else []
        for share, hits in ((tuning.SECOND_ROUND, second), (1.0, first)):
            for each in hits:
                score = share * each.score + tuning.GRAPH_SHARE * (
                    lit[each.spot].activation if each.spot in lit else 0
                )
                before = found.get(each.spot, Found(each.spot, 0.0))
                path = before.path if before.path and not each.agreeing else ((each.spot, None),)
                found[each.spot] = Found(each.spot, min(1.0, max(score, before.score)), each.agreeing, path)
        return [
            each
            if each.spot.is_event or getattr(self.space.nodes[each.spot.id], "contradicted", True) is False
            else each._replace(score=tuning.WAYPOINT * each.score)
            for each in found.values()
        ]


def _agreeing(match: Match) -> int:
    return match.by_words + match.by_meaning
