"""Building the context window: the candidates are ranked, and the best fill its four bands."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np

from nucleate.graph.context.candidates import Candidate, entries, intents, knowledge, messages, topics
from nucleate.graph.core.space import Space
from nucleate.language.embedding.vectors import DIMENSIONS, LENGTH
from nucleate.schemas import ContextItem, EdgeType, Snapshot
from nucleate.schemas.moments import as_stored

Ranked = list[tuple[float, Candidate]]

STANDING_SLOTS, IMMEDIATE_SLOTS, WORKING_SLOTS, BACKGROUND_SLOTS = 10, 10, 30, 50
IMMEDIATE_SPAN = timedelta(days=1)
RELATED_URGENCY_SHARE = 0.9
WORKING_SPAN = timedelta(days=7)
BACKGROUND_POOL = 4 * BACKGROUND_SLOTS

# The weights of each band's score
IMMEDIATE_RECENCY, IMMEDIATE_URGENCY = 0.7, 0.3
WORKING_RANK, WORKING_RECENCY, WORKING_PRIORITY = 0.5, 0.3, 0.2
BACKGROUND_RANK, BACKGROUND_DIVERSITY = 0.8, 0.2

DAMPING = 0.6
"""Low, because the concept layer is sparse: at .85 any linked pair would outrank every lone concept."""

PAGERANK_ROUNDS = 20

SOURCES = (intents, entries, messages, knowledge, topics)
"""Each source takes the space and its local time, and offers a bounded number of candidates."""


def snapshot_of(space: Space) -> Snapshot:
    """Build the context as of the space's latest event or tick."""
    meta = space.meta
    snapshot = Snapshot(space=meta.name, generation=meta.generation, position=meta.folded)
    if meta.clock is None:
        return snapshot
    local = meta.clock.astimezone(ZoneInfo(meta.timezone)) if meta.timezone else meta.clock
    now = snapshot.as_of = as_stored(local)
    offered = sorted((each for offer in SOURCES for each in offer(space, local)), key=lambda each: each.id)
    ranks = _ranks(space, [each for each in offered if not each.immediate_only])
    standing, offered = standing_band(offered), [each for each in offered if not each.standing]
    immediate = immediate_band(offered, now)
    lasting = _without([each for each in offered if not each.immediate_only], immediate)
    working = working_band(lasting, now, ranks)
    background = background_band(_without(lasting, working), ranks)
    quoted = {each.event for _, each in (*standing, *immediate, *working, *background)}
    snapshot.standing, snapshot.immediate, snapshot.working, snapshot.background = (
        _items(band, quoted) for band in (standing, immediate, working, background)
    )
    return snapshot


def standing_band(candidates: list[Candidate]) -> Ranked:
    """Choose what holds until further notice, by priority and then latest first."""
    found = sorted(
        (each for each in candidates if each.standing), key=lambda each: (each.priority, each.last_at)
    )
    return [(each.priority, each) for each in found[: -STANDING_SLOTS - 1 : -1]]


def immediate_band(candidates: list[Candidate], now: datetime) -> Ranked:
    """Choose what is due, and then what has just happened or is about to."""
    pulled_in = {
        node_id: each.urgency
        for each in sorted(candidates, key=lambda each: each.urgency)
        for node_id in each.related_ids
    }
    candidates = [
        replace(each, last_at=now, urgency=max(each.urgency, RELATED_URGENCY_SHARE * pulled_in[each.id]))
        if each.id in pulled_in
        else each
        for each in candidates
    ]
    scored = [
        (IMMEDIATE_RECENCY * _recency(each, now, IMMEDIATE_SPAN) + IMMEDIATE_URGENCY * each.urgency, each)
        for each in candidates
    ]
    due = [(score, each) for score, each in scored if each.urgency == 1]
    fresh = [
        (score, each) for score, each in scored if each.urgency < 1 and now - each.last_at <= IMMEDIATE_SPAN
    ]
    return (_best(due, IMMEDIATE_SLOTS) + _best(fresh, IMMEDIATE_SLOTS))[:IMMEDIATE_SLOTS]


def working_band(candidates: list[Candidate], now: datetime, ranks: Mapping[str, float]) -> Ranked:
    """Choose what is open, or has come up lately."""
    scored = [
        (
            WORKING_RANK * ranks[each.id]
            + WORKING_RECENCY * _recency(each, now, WORKING_SPAN)
            + WORKING_PRIORITY * each.priority,
            each,
        )
        for each in candidates
        if each.priority == 1 or now - each.last_at <= WORKING_SPAN
    ]
    return _best(scored, WORKING_SLOTS)


def background_band(candidates: list[Candidate], ranks: Mapping[str, float]) -> Ranked:
    """Choose by maximal marginal relevance: a high rank, and little similarity to earlier choices."""
    pool = [each for _, each in _best([(ranks[each.id], each) for each in candidates], BACKGROUND_POOL)]
    vectors = np.zeros((len(pool), DIMENSIONS), np.float32)
    for row, each in enumerate(pool):
        vectors[row] = 0 if each.vector is None else each.vector
    relevance, similarity = np.array([BACKGROUND_RANK * ranks[each.id] for each in pool]), np.zeros(len(pool))
    chosen: Ranked = []
    for _ in range(min(BACKGROUND_SLOTS, len(pool))):
        scores = relevance + BACKGROUND_DIVERSITY * (1 - similarity)
        best = int(scores.argmax())
        chosen.append((float(scores[best]), pool[best]))
        relevance[best] = -np.inf
        similarity = np.maximum(similarity, np.vecdot(vectors, vectors[best]).astype(np.float64) / LENGTH**2)
    return chosen


def _ranks(space: Space, candidates: list[Candidate]) -> dict[str, float]:
    if not candidates:
        return {}
    rows = {each.id: row for row, each in enumerate(candidates)}
    edges = sorted(
        (row, rows[key.target], weight)
        for node_id, row in rows.items()
        for kind in EdgeType
        for key, weight in space.edges_at(node_id, kind).items()
        if key.source == node_id and key.target in rows
    )
    return dict(zip(rows, pagerank([each.prior for each in candidates], edges), strict=True))


def pagerank(priors: Sequence[float], edges: Sequence[tuple[int, int, float]]) -> list[float]:
    """Return each node's rank, scaled so that the highest is 1. Jumps land in proportion to `priors`."""
    jumps = np.array(priors)
    ranks = jumps
    if edges:
        one, other, weight = map(np.array, zip(*edges, strict=True))
        sources, targets, weights = np.r_[one, other], np.r_[other, one], np.r_[weight, weight]
        outgoing = np.bincount(sources, weights, len(jumps))
        shares = weights / outgoing[sources]
        for _ in range(PAGERANK_ROUNDS):
            inflow = np.bincount(targets, ranks[sources] * shares, len(jumps)) + ranks * (outgoing == 0)
            ranks = (1 - DAMPING) * jumps + DAMPING * inflow
    scaled: list[float] = (ranks / ranks.max()).tolist()
    return scaled


def _items(ranked: Ranked, quoted: set[str]) -> list[ContextItem]:
    items = []
    for score, each in ranked:
        text, event = each.text, each.event
        if quote := next((quote for quote in each.quotes if quote.event not in quoted), None):
            text, event = f"{text}. {quote}", quote.event
            quoted.add(event)
        items.append(
            ContextItem(id=each.id, type=each.type, text=text, score=round(score, 4), quotes=event or None)
        )
    return items


def _recency(candidate: Candidate, now: datetime, half_life: timedelta) -> float:
    return math.exp2(-max(0.0, (now - candidate.last_at) / half_life))


def _best(ranked: Ranked, slots: int) -> Ranked:
    return sorted(ranked, key=lambda each: (-each[0], each[1].id))[:slots]


def _without(candidates: list[Candidate], placed: Ranked) -> list[Candidate]:
    taken = {each.id for _, each in placed}
    return [each for each in candidates if each.id not in taken]
