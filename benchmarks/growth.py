"""Whether an event costs a worker more as the spaces grow in number, or one of them in size."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from benchmarks.figures import Figure
from benchmarks.load import seconds_to_fold, warm_up
from benchmarks.processes import EmptyCluster
from benchmarks.stream import SITTING_EVENTS, Event, Stream
from infra.servers import Servers

SHAPES = ((200_000, 1), (1_000_000, 10_000))
"""Events, and spaces. The largest is last, so that the store need not be emptied of it."""

OPEN_SITTINGS = 50


class Run(NamedTuple):
    microseconds: float
    megabytes: float


def _interleaved(events: Iterator[Event], at_once: int) -> Iterator[Event]:
    """Many sittings go on at once. A space comes back after all the others: the worst for a cache."""
    while sittings := list(islice(events, at_once * SITTING_EVENTS)):
        for turn in range(SITTING_EVENTS):
            yield from sittings[turn::SITTING_EVENTS]


def _run(servers: Servers, stream: Stream, size: int, spaces: int) -> Run:
    cluster = EmptyCluster(servers)
    at_once = min(stream.scaled(OPEN_SITTINGS), spaces)
    events = _interleaved(stream.events(size, spaces, cluster.settings.topic_prefix), at_once)
    with cluster.worker(cache_mib=stream.scaled(cluster.settings.cache_mib)) as usage:
        warm_up(cluster.settings, stream)
        seconds = seconds_to_fold(cluster.settings, events)
    return Run(seconds / size * 1e6, usage.peak_megabytes)


def measure(servers: Servers, stream: Stream) -> Iterator[Figure]:
    for size, spaces in (map(stream.scaled, shape) for shape in SHAPES):
        tenth = _run(servers, stream, size // 10, max(spaces // 10, 1))
        whole = _run(servers, stream, size, spaces)
        title = f"{size:,} events in " + (f"{spaces:,} spaces" if spaces > 1 else "one space")
        yield Figure(title, "µs an event", whole.microseconds, tenth.microseconds, "at a tenth")
        yield Figure(f"{title}, the worker's peak", "MB", whole.megabytes, tenth.megabytes, "at a tenth")
