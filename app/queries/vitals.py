"""How a space, and the installation around it, are running."""

import math
import time
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import TypeVar

from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.intents.nodes import StoredIntent
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import EventRow, RejectRow
from nucleate.queries.spaces import SpaceQueries
from nucleate.queries.star_map import rows_named
from nucleate.schemas import Reject, Signal
from nucleate.schemas.results.dashboard import Partition, Pipeline, ServerState, Vitals, WorkerState

WINDOW_SECONDS = 60
SAMPLED_EVENTS = 600
TIMED_SIGNALS = 200
SHOWN_CRYSTALLIZATIONS = 8
SHOWN_REJECTS = 20

T = TypeVar("T")
Survey = Callable[[], tuple[dict[str, range], list[WorkerState]]]


def vitals_of(
    store: Store, reader: SpaceQueries, name: str, snapshot: tuple[int, int] | None, now: float
) -> Vitals:
    """`snapshot` is the generation and position of the one that is kept, if any is."""
    meta, rejects = reader.meta(name), store.rejects_of(name)
    after = max(0, meta.seq - TIMED_SIGNALS)
    signals = [Signal.model_validate_json(row.body) for row in store.signals(name, after, TIMED_SIGNALS)]
    stored = store.signal_times(name, after, TIMED_SIGNALS)
    causes = rows_named(store, name, (each.cause for each in signals))
    calibration = reader.configuration(name).calibration
    crystallized = [each for each in reversed(signals) if each.type.endswith(".crystallized") and each.node]
    return Vitals(
        stats=reader.stats(meta),
        arrivals=_arrivals(store, meta, now),
        latencies_ms=[
            round(1000 * max(0, stored[each.seq] - _received(causes[each.cause])), 1)
            for each in signals
            if each.cause in causes and each.seq in stored
        ],
        snapshot_age_seconds=None if snapshot is None else _snapshot_age(store, meta, snapshot, now),
        crystallized=crystallized[:SHOWN_CRYSTALLIZATIONS],
        intents=store.count_by_status(name, StoredIntent.prefix),
        welcomed=sum(each.welcomed for each in calibration),
        dismissed=sum(each.dismissed for each in calibration),
        rejected=len(rejects),
        rejects=latest_rejects(rejects),
    )


def latest_rejects(rows: list[RejectRow]) -> list[Reject]:
    return [Reject.model_validate_json(row.body) for row in reversed(rows[-SHOWN_REJECTS:])]


def _received(row: EventRow) -> float:
    return datetime.fromisoformat(row.received).timestamp()


def _arrivals(store: Store, meta: SpaceMeta, now: float) -> list[int]:
    """Look back in doubling strides for where the window starts, then count from there."""
    first, length = math.floor(now) + 1 - WINDOW_SECONDS, meta.position - meta.start
    strides = store.events_at(meta.name, [meta.position + 1 - 2**n for n in range(length.bit_length())])
    start = max((row.position for row in strides if _received(row) < first), default=meta.start)
    step, counts = math.ceil((meta.position - start) / (2 * SAMPLED_EVENTS)) or 1, [0] * WINDOW_SECONDS
    for row in store.events_at(meta.name, range(meta.position, start, -step)):
        if (second := math.floor(_received(row)) - first) >= 0:
            counts[min(second, WINDOW_SECONDS - 1)] += min(step, row.position - start)
    return counts


def _snapshot_age(store: Store, meta: SpaceMeta, snapshot: tuple[int, int], now: float) -> float:
    if snapshot >= (meta.generation, meta.position):
        return 0.0
    lacking = snapshot[1] + 1 if snapshot[0] == meta.generation else meta.position
    return next((round(max(0, now - _received(row)), 3) for row in store.events_at(meta.name, [lacking])), 0)


def embedded_pipeline(store: Store) -> Pipeline:
    servers: list[ServerState] = []
    rejects = _timed(servers, "sqlite", lambda: store.rejects_of(None))
    return Pipeline(mode="embedded", servers=servers, rejects=latest_rejects(rejects or []))


def cluster_pipeline(store: Store, survey: Survey, reach_redis: Callable[[], object]) -> Pipeline:
    servers: list[ServerState] = []
    surveyed = _timed(servers, "kafka", survey)
    spans = surveyed[0] if surveyed else {}
    stored = _timed(
        servers, "neo4j", lambda: (store.cursors(spans), _outbox(store, spans), store.rejects_of(None))
    )
    _timed(servers, "redis", reach_redis)
    cursors = {cursor.name: cursor.offset for cursor in stored[0]} if stored else None
    return Pipeline(
        mode="cluster",
        servers=servers,
        partitions=[_partition(name, span, cursors) for name, span in spans.items()] if surveyed else None,
        workers=surveyed[1] if surveyed else None,
        outbox=stored[1] if stored and surveyed else None,
        rejects=latest_rejects(stored[2] if stored else []),
    )


def _timed(servers: list[ServerState], name: str, ask: Callable[[], T]) -> T | None:
    began, answer, up = time.perf_counter(), None, True
    try:
        answer = ask()
    except Exception:  # each client has its own, and whichever it is, the server is of no use
        up = False
    servers.append(ServerState(name=name, up=up, milliseconds=round(1000 * (time.perf_counter() - began), 1)))
    return answer


def _partition(name: str, span: range, cursors: Mapping[str, int] | None) -> Partition:
    """The cursors are read after the ends, and may have passed them."""
    topic, _, number = name.rpartition(":")
    lag = None if cursors is None else max(0, span.stop - max(cursors.get(name, -1), span.start))
    return Partition(topic=topic, partition=int(number), end=span.stop, lag=lag)


def _outbox(store: Store, partitions: Mapping[str, range]) -> int:
    marked, rejects = store.pending_outbox(partitions)
    relayed = {each.space: each.relayed for each in marked}
    return len(rejects) + sum(meta.seq - relayed[meta.name] for meta in store.metas(relayed))
