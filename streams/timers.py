"""Waking spaces at their moments. A timer writes only by appending a tick."""

import time

from nucleate.graph.store.base import Store
from nucleate.schemas import Tick

POLL_SECONDS = 0.25
CLOCK_GRAIN = 0.002
"""Kafka keeps times in whole milliseconds, and a tick must not be stamped before its moment."""


def due_ticks(store: Store) -> list[Tick]:
    """One indexed query, however many spaces wait.

    A tick is named after the moment and the state that it answers, and takes its time from its
    arrival. So when two processes send the same one, the second is a repeat.
    """
    return [
        Tick(space=each.space, id=f"timer:{each.at:.3f}:{each.position}")
        for each in store.waking(time.time() - CLOCK_GRAIN)
    ]
