"""The state of what all spaces share. A server that is down costs only its own figures."""

import time
from collections.abc import Callable, Mapping
from typing import TypeVar

from nucleate.graph.store.base import Store
from nucleate.schemas.vitals import Partition, Pipeline, ServerState, WorkerState
from nucleate.streams.showing.vitals import latest_rejects

T = TypeVar("T")
Survey = Callable[[], tuple[dict[str, range], list[WorkerState]]]


def embedded_pipeline(store: Store) -> Pipeline:
    servers: list[ServerState] = []
    rejects = _asked(servers, "sqlite", lambda: store.rejects_of(None))
    return Pipeline(mode="embedded", servers=servers, rejects=latest_rejects(rejects or []))


def cluster_pipeline(store: Store, survey: Survey, reach_redis: Callable[[], object]) -> Pipeline:
    servers: list[ServerState] = []
    surveyed = _asked(servers, "kafka", survey)
    spans = surveyed[0] if surveyed else {}
    stored = _asked(
        servers, "neo4j", lambda: (store.cursors(spans), _outbox(store, spans), store.rejects_of(None))
    )
    _asked(servers, "redis", reach_redis)
    cursors = {cursor.name: cursor.offset for cursor in stored[0]} if stored else None
    return Pipeline(
        mode="cluster",
        servers=servers,
        partitions=[_partition(lane, span, cursors) for lane, span in spans.items()] if surveyed else None,
        workers=surveyed[1] if surveyed else None,
        outbox=stored[1] if stored and surveyed else None,
        rejects=latest_rejects(stored[2] if stored else []),
    )


def _asked(servers: list[ServerState], name: str, ask: Callable[[], T]) -> T | None:
    began, answer, up = time.perf_counter(), None, True
    try:
        answer = ask()
    except Exception:  # each client has its own, and whichever it is, the server is of no use
        up = False
    servers.append(ServerState(name=name, up=up, milliseconds=round(1000 * (time.perf_counter() - began), 1)))
    return answer


def _partition(lane: str, span: range, cursors: Mapping[str, int] | None) -> Partition:
    """The cursors are read after the ends, and may have passed them."""
    topic, _, number = lane.rpartition(":")
    lag = None if cursors is None else max(0, span.stop - max(cursors.get(lane, -1), span.start))
    return Partition(topic=topic, partition=int(number), end=span.stop, lag=lag)


def _outbox(store: Store, lanes: Mapping[str, range]) -> int:
    marked, rejects = store.unsettled(lanes)
    relayed = {each.space: each.relayed for each in marked}
    return len(rejects) + sum(head.seq - relayed[head.name] for head in store.heads(relayed))
