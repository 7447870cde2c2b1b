"""Waking spaces at their moments. A timer writes only by appending events."""

import time
from collections.abc import Sequence

from nucleate.graph.curation.retention import expired
from nucleate.graph.store.base import Store
from nucleate.schemas import Forget, Tick

POLL_SECONDS = 0.25
CLOCK_GRAIN = 0.002
"""Kafka keeps times in whole milliseconds, and a tick must not be stamped before its moment."""

HEARTBEAT_FACT = "timers"
HEARTBEAT_SECONDS = 60


class Heartbeat:
    """Tells every process that shares an embedded store that one of them runs its timers."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._last = 0.0

    def beat(self) -> None:
        if abs((now := time.time()) - self._last) >= HEARTBEAT_SECONDS:
            self._store.record(HEARTBEAT_FACT, str(now), replace=True)
            self._last = now


def timers_run(store: Store) -> bool:
    return time.time() - float(store.fact(HEARTBEAT_FACT) or 0) < 2 * HEARTBEAT_SECONDS


def due_spaces(store: Store) -> list[str]:
    """Earliest first. It is one indexed query, however many spaces wait."""
    return store.due_spaces(time.time() - CLOCK_GRAIN)


def due_events(store: Store, spaces: Sequence[str]) -> list[Tick | Forget]:
    """A tick for each that is still due. Messages past a retention limit get a `forget` too.

    A tick is named after the moment and the state that it answers, and takes its time from its
    arrival. So when two processes send the same one, the second is a repeat.
    """
    now = time.time() - CLOCK_GRAIN
    metas = store.metas(spaces) if spaces else []
    moments = {meta.name: (meta.wake_at.timestamp(), meta.position) for meta in metas if meta.wake_at}
    ticks = [
        Tick(space=space, id=f"timer:{moment:.3f}:{position}")
        for space, (moment, position) in sorted(moments.items(), key=lambda each: each[1])
        if moment <= now
    ]
    return [*ticks, *filter(None, (expired(meta, now) for meta in metas))]
