"""Durable ingest in one process, beside the empty fold, mem0 and Graphiti."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from tempfile import TemporaryDirectory

from benchmarks.empty_fold import no_rules
from benchmarks.figures import Figure, in_new_process, seconds_for
from benchmarks.peers.processes import Peer, graphiti, mem0
from benchmarks.stream import SITTING_EVENTS, Event, Stream
from nucleate import Memory

SPACES = 10
RUNS = 3
BULK = 1000
"""Events in each call."""

# A comparison has as many events as the slowest system can take in some seconds.
EMPTY_FOLD_EVENTS = 20_000
MEM0_BULK_EVENTS = 1000
MEM0_SINGLE_EVENTS = 2 * SPACES * SITTING_EVENTS
GRAPHITI_EVENTS = 2 * SITTING_EVENTS
WARM_EVENTS = 3 * SITTING_EVENTS


def measure(stream: Stream) -> Iterator[Figure]:
    yield from _compare(stream, EMPTY_FOLD_EVENTS, BULK, [], ceiling=True)
    with mem0(infer=False) as plain, mem0(infer=True) as inferring:
        yield from _compare(stream, MEM0_BULK_EVENTS, BULK, [plain, inferring])
        yield from _compare(stream, MEM0_SINGLE_EVENTS, 1, [plain], ceiling=True)
    with graphiti() as peer:
        yield from _compare(stream, GRAPHITI_EVENTS, BULK, [peer])


def _compare(
    stream: Stream, size: int, batch_size: int, peers: Sequence[Peer], *, ceiling: bool = False
) -> Iterator[Figure]:
    """All warm up on the same events, then take turns with the same others, each time from an empty store."""
    warm, events = list(stream.events(WARM_EVENTS, SPACES, "warm")), list(stream.events(size, SPACES))
    # A new process each time, or Nucleate's caches would know the texts from the run before.
    ours = partial(_ingest, warm, events, batch_size)
    runs: dict[str, Callable[[], float]] = {"Nucleate": lambda: in_new_process(partial(ours, rules=True))}
    if ceiling:
        runs["empty fold"] = lambda: in_new_process(partial(ours, rules=False))
    for peer in peers:
        peer.ingest(warm, batch_size)
        runs[peer.name] = partial(peer.ingest, events, batch_size)
    turns = [{name: run() for name, run in runs.items()} for _ in range(RUNS)]
    rates = {name: size / statistics.median(turn[name] for turn in turns) for name in runs}
    rate, manner = rates.pop("Nucleate"), "in bulk" if batch_size > 1 else "one event a call"
    for name, baseline in rates.items():
        yield Figure(f"embedded, {manner}, {size:,} events", "events/s", rate, baseline, name)


def _ingest(warm: Sequence[Event], events: Sequence[Event], batch_size: int, *, rules: bool) -> float:
    with nullcontext() if rules else no_rules():
        _seconds_to_publish(warm, batch_size)
        return _seconds_to_publish(events, batch_size)


def _seconds_to_publish(events: Sequence[Event], batch_size: int) -> float:
    calls = [events[start : start + batch_size] for start in range(0, len(events), batch_size)]
    with TemporaryDirectory() as folder, Memory(folder) as memory:
        memory.publish({"type": "chat", "space": "opening", "text": "This opens the store and the model."})
        seconds = sum(seconds_for(partial(memory.publish, call)) for call in calls)
        stored = sum(space.events for space in memory.spaces() if space.name != "opening")
    if stored != len(events):
        raise SystemExit(f"Nucleate stored {stored} of {len(events)} events.")
    return seconds
