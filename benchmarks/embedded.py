"""Durable ingest in one process."""

import statistics
from collections.abc import Iterator, Sequence
from tempfile import TemporaryDirectory

from benchmarks.empty_fold import no_rules
from benchmarks.figures import Figure, seconds_for
from benchmarks.stream import Event, Stream
from nucleate import Memory

BULK_EVENTS = 20_000
SINGLE_EVENTS = 2000
SPACES = 10
RUNS = 3


def _rate(events: Sequence[Event], a_call: int) -> float:
    with TemporaryDirectory() as folder, Memory(folder) as memory:
        memory.publish({"type": "chat", "space": "warm", "text": "This loads the model."})
        calls = [events[start : start + a_call] for start in range(0, len(events), a_call)]
        return len(events) / seconds_for(lambda: list(map(memory.publish, calls)))


def measure(stream: Stream) -> Iterator[Figure]:
    for name, size, a_call in (("in bulk", BULK_EVENTS, 1000), ("one event a call", SINGLE_EVENTS, 1)):
        events = list(stream.events(size, SPACES))
        rate = statistics.median(_rate(events, a_call) for _ in range(RUNS))
        with no_rules():
            ceiling = statistics.median(_rate(events, a_call) for _ in range(RUNS))
        yield Figure(f"embedded, {name}", "events/s", rate, ceiling, "empty fold")
