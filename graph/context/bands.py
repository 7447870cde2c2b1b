"""Sorting candidates into the bands."""

import math
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np

from nucleate.graph.context.candidate import Candidate
from nucleate.language.vectors import DIMENSIONS, LENGTH

Ranked = list[tuple[float, Candidate]]

STANDING_SLOTS, IMMEDIATE_SLOTS, WORKING_SLOTS, BACKGROUND_SLOTS = 10, 10, 30, 50
IMMEDIATE_SPAN = timedelta(days=1)
BROUGHT_SHARE = 0.9
WORKING_SPAN = timedelta(days=7)
BACKGROUND_POOL = 4 * BACKGROUND_SLOTS

# The weights of each band's score
IMMEDIATE_RECENCY, IMMEDIATE_URGENCY = 0.7, 0.3
WORKING_RANK, WORKING_RECENCY, WORKING_PRIORITY = 0.5, 0.3, 0.2
BACKGROUND_RANK, BACKGROUND_DIVERSITY = 0.8, 0.2


def _recency(candidate: Candidate, now: datetime, half_life: timedelta) -> float:
    return math.exp2(-max(0.0, (now - candidate.last_at) / half_life))


def _best(ranked: Ranked, slots: int) -> Ranked:
    return sorted(ranked, key=lambda each: (-each[0], each[1].id))[:slots]


def standing(candidates: list[Candidate]) -> Ranked:
    """What holds until further notice, by type and then latest first."""
    found = sorted(
        (each for each in candidates if each.standing), key=lambda each: (each.priority, each.last_at)
    )
    return [(each.priority, each) for each in found[: -STANDING_SLOTS - 1 : -1]]


def immediate(candidates: list[Candidate], now: datetime) -> Ranked:
    """What is due, and then what has just happened or is about to."""
    brought = {
        node_id: each.urgency
        for each in sorted(candidates, key=lambda each: each.urgency)
        for node_id in each.brings
    }
    candidates = [
        replace(each, last_at=now, urgency=max(each.urgency, BROUGHT_SHARE * brought[each.id]))
        if each.id in brought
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


def working(candidates: list[Candidate], now: datetime, ranks: Mapping[str, float]) -> Ranked:
    """What is open, or has come up lately."""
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


def background(candidates: list[Candidate], ranks: Mapping[str, float]) -> Ranked:
    """What has mattered most, preferring each time what is least like those already chosen."""
    pool = [each for _, each in _best([(ranks[each.id], each) for each in candidates], BACKGROUND_POOL)]
    vectors = np.zeros((len(pool), DIMENSIONS), np.float32)
    for row, each in enumerate(pool):
        vectors[row] = 0 if each.vector is None else each.vector
    merit, likeness = np.array([BACKGROUND_RANK * ranks[each.id] for each in pool]), np.zeros(len(pool))
    chosen: Ranked = []
    for _ in range(min(BACKGROUND_SLOTS, len(pool))):
        scores = merit + BACKGROUND_DIVERSITY * (1 - likeness)
        best = int(scores.argmax())
        chosen.append((float(scores[best]), pool[best]))
        merit[best] = -np.inf
        likeness = np.maximum(likeness, np.vecdot(vectors, vectors[best]).astype(np.float64) / LENGTH**2)
    return chosen
