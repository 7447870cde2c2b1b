"""A space's running figures. They come from the store, so they cover every process that writes to it."""

import math
from datetime import datetime

from nucleate.graph.head import Head
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import EventRow, RejectRow
from nucleate.schemas import Reject, Signal
from nucleate.schemas.vitals import Vitals
from nucleate.streams.reader import Reader
from nucleate.streams.showing.stars import rows_named

WINDOW_SECONDS = 60
SAMPLED_EVENTS = 600
TIMED_SIGNALS = 200
SHOWN_CRYSTALLIZATIONS = 8
SHOWN_REJECTS = 20


def vitals_of(
    store: Store, reader: Reader, name: str, snapshot: tuple[int, int] | None, now: float
) -> Vitals:
    """`snapshot` is the generation and position of the one that is kept, if any is."""
    head, rejects = reader.head(name), store.rejects_of(name)
    after = max(0, head.seq - TIMED_SIGNALS)
    signals = [Signal.model_validate_json(row.body) for row in store.signals(name, after, TIMED_SIGNALS)]
    stored = store.signal_times(name, after, TIMED_SIGNALS)
    causes = rows_named(store, name, (each.cause for each in signals))
    calibration = reader.configuration(name).calibration
    crystallized = [each for each in reversed(signals) if each.type.endswith(".crystallized") and each.node]
    return Vitals(
        stats=reader.stats(head),
        arrivals=_arrivals(store, head, now),
        latencies_ms=[
            round(1000 * max(0, stored[each.seq] - _received(causes[each.cause])), 1)
            for each in signals
            if each.cause in causes and each.seq in stored
        ],
        snapshot_age_seconds=None if snapshot is None else _snapshot_age(store, head, snapshot, now),
        crystallized=crystallized[:SHOWN_CRYSTALLIZATIONS],
        intents=store.tally(name, StoredIntent.prefix),
        welcomed=sum(each.welcomed for each in calibration),
        dismissed=sum(each.dismissed for each in calibration),
        rejected=len(rejects),
        rejects=latest_rejects(rejects),
    )


def latest_rejects(rows: list[RejectRow]) -> list[Reject]:
    return [Reject.model_validate_json(row.body) for row in reversed(rows[-SHOWN_REJECTS:])]


def _received(row: EventRow) -> float:
    return datetime.fromisoformat(row.received).timestamp()


def _arrivals(store: Store, head: Head, now: float) -> list[int]:
    """Look back in doubling strides for where the window starts, then count from there."""
    first, length = math.floor(now) + 1 - WINDOW_SECONDS, head.position - head.start
    strides = store.events_at(head.name, [head.position + 1 - 2**n for n in range(length.bit_length())])
    start = max((row.position for row in strides if _received(row) < first), default=head.start)
    step, counts = math.ceil((head.position - start) / (2 * SAMPLED_EVENTS)) or 1, [0] * WINDOW_SECONDS
    for row in store.events_at(head.name, range(head.position, start, -step)):
        if (second := math.floor(_received(row)) - first) >= 0:
            counts[min(second, WINDOW_SECONDS - 1)] += min(step, row.position - start)
    return counts


def _snapshot_age(store: Store, head: Head, snapshot: tuple[int, int], now: float) -> float:
    if snapshot >= (head.generation, head.position):
        return 0.0
    lacking = snapshot[1] + 1 if snapshot[0] == head.generation else head.position
    return next((round(max(0, now - _received(row)), 3) for row in store.events_at(head.name, [lacking])), 0)
