"""Whether an event costs more as its space grows."""

import resource
import sys
from collections.abc import Iterator
from functools import partial
from tempfile import TemporaryDirectory

from benchmarks.figures import Figure, seconds_for
from benchmarks.stream import Stream
from nucleate import Memory

EVENTS = 100_000
A_CALL = 1000
SLICE = 10_000
MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * MAXRSS_BYTES / 1e6


def measure(stream: Stream) -> Iterator[Figure]:
    events = stream.events(EVENTS, spaces=1)
    costs, peaks = [], []
    with TemporaryDirectory() as folder, Memory(folder) as memory:
        for _ in range(EVENTS // SLICE):
            calls = ([next(events) for _ in range(A_CALL)] for _ in range(SLICE // A_CALL))
            costs.append(sum(seconds_for(partial(memory.publish, call)) for call in calls) / SLICE * 1e6)
            peaks.append(_peak_megabytes())
    yield Figure("one space, the last 10,000 of 100,000", "µs an event", costs[-1], costs[1], "second 10,000")
    yield Figure("one space of 100,000, peak memory", "MB", peaks[-1], peaks[1], "at 20,000")
