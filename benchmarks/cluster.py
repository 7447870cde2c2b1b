"""Kafka, workers, Neo4j and Redis, with the producer and consumer on the same machine."""

import statistics
import sys
from collections.abc import Iterator
from functools import partial
from time import sleep

from benchmarks.figures import Figure, percentile
from benchmarks.load import PACE, PROBE_EVERY, delays, seconds_to_fold, warm_up
from benchmarks.processes import EmptyCluster
from benchmarks.stream import Stream
from infra.servers import Servers
from nucleate import Settings
from nucleate.schemas import Topics

BULK_EVENTS = 20_000
RUNS = 3
SPACES = 40
WARM_SECONDS = 20
PACED_SECONDS = 30
FLOOR_SECONDS = 10


def _rate(settings: Settings, stream: Stream, name: str) -> float:
    size, prefix = stream.scaled(BULK_EVENTS), f"{settings.topic_prefix}-{name}"
    runs = (list(stream.events(size, SPACES, f"{prefix}-{run}")) for run in range(RUNS))
    return statistics.median(size / seconds_to_fold(settings, events) for events in runs)


def _latencies(settings: Settings, stream: Stream, topic: str, seconds: float) -> list[float]:
    events = stream.events(sys.maxsize, SPACES, f"{topic}-paced")
    found = delays(settings, events, partial(sleep, WARM_SECONDS + seconds), answers_on=topic)
    return found[WARM_SECONDS * PACE // PROBE_EVERY :]


def measure(servers: Servers, stream: Stream) -> Iterator[Figure]:
    cluster = EmptyCluster(servers)
    with cluster.worker("benchmarks.empty_fold"):
        warm_up(cluster.settings, stream)
        ceiling = _rate(cluster.settings, stream, "empty")
        floor = _latencies(
            cluster.settings, stream, Topics(cluster.settings.topic_prefix).events, FLOOR_SECONDS
        )
    cluster = EmptyCluster(servers)
    with cluster.worker():
        warm_up(cluster.settings, stream)
        one = _rate(cluster.settings, stream, "one")
        paced = _latencies(
            cluster.settings, stream, Topics(cluster.settings.topic_prefix).intents, PACED_SECONDS
        )
        with cluster.worker():
            two = _rate(cluster.settings, stream, "two")
    yield Figure("cluster, one worker", "events/s", one, ceiling, "empty fold")
    yield Figure("cluster, two workers", "events/s", two, one, "one worker")
    for name, rank in (("median", 50), ("p99", 99)):
        ours, baseline = percentile(paced, rank), percentile(floor, rank)
        yield Figure(f"produce to signal at {PACE} a second, {name}", "ms", ours, baseline, "Kafka alone")
