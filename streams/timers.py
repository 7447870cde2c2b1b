"""Waking spaces at their moments. A timer writes only by appending events."""

import time

from nucleate.graph.fold.retention import expired
from nucleate.graph.store.base import Store
from nucleate.schemas import Forget, Tick

POLL_SECONDS = 0.25
CLOCK_GRAIN = 0.002
"""Kafka keeps times in whole milliseconds, and a tick must not be stamped before its moment."""


def due_events(store: Store) -> list[Tick | Forget]:
    """One indexed query, however many spaces wait. Messages past a retention limit get a `forget` too.

    A tick is named after the moment and the state that it answers, and takes its time from its
    arrival. So when two processes send the same one, the second is a repeat.
    """
    now = time.time() - CLOCK_GRAIN
    waking = store.waking(now)
    heads = store.heads([each.space for each in waking]) if waking else []
    ticks = [Tick(space=each.space, id=f"timer:{each.at:.3f}:{each.position}") for each in waking]
    return [*ticks, *filter(None, (expired(head, now) for head in heads))]
