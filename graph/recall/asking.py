"""One question put to a space: events and nodes are searched, and their scores made one list."""

import math
from collections.abc import Iterable

from nucleate.graph.knowledge.briefing import bearing_on_or_around
from nucleate.graph.knowledge.tuning import CLOSE
from nucleate.graph.nodes.held import Held
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.recall import tuning
from nucleate.graph.recall.cards import Cards
from nucleate.graph.recall.corrections import corrections_first
from nucleate.graph.recall.question import EVENTS, Found, Question
from nucleate.graph.recall.spreading import Lit, Spot, spread
from nucleate.graph.recall.transcript import Transcript
from nucleate.graph.recall.web import Web, evidence_of
from nucleate.graph.search import ANYWHERE, Match, Where, channels_for
from nucleate.graph.space import Space
from nucleate.graph.zones import zone_or_offset
from nucleate.language.encoder import Encoder
from nucleate.schemas.moments import EPOCH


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
        held = [node for each in nodes if isinstance(node := self.space.nodes[each.spot.id], Held)]
        made = {event_id for node in held for event_id in node.evidence} - self.transcript.masked.keys()
        events = [
            each for each in events if each.spot.id not in made or not self.transcript.is_record(each.spot.id)
        ]
        best = _best_first(events[: question.k] + nodes)[: question.k]
        if question.wants_events:
            best = corrections_first(self.space, self.transcript, best)
        return best[: question.k]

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
            return question.wants_events and self.transcript.fits(spot.id, question.where)
        node = self.space.nodes[spot.id]
        if not node.caption or (question.only and node.plural not in question.only):
            return False
        where = question.where
        return where == ANYWHERE or any(self.transcript.fits(each, where) for each in evidence_of(node))

    def activate(self, first: list[Found]) -> dict[Spot, Lit]:
        seeds = _best_first(first)[: tuning.SEEDS]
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
                before = found.get(each.spot, Found(each.spot, 0.0))
                path = before.path if before.path and not each.agreeing else ((each.spot, None),)
                found[each.spot] = Found(each.spot, min(1.0, max(score, before.score)), each.agreeing, path)
        return [
            each
            if each.spot.is_event or getattr(self.space.nodes[each.spot.id], "contradicted", True) is False
            else each._replace(score=tuning.WAYPOINT * each.score)
            for each in found.values()
        ]


def _best_first(found: Iterable[Found]) -> list[Found]:
    return sorted(found, key=lambda each: -each.score)


def _agreeing(match: Match) -> int:
    return match.by_words + match.by_meaning
