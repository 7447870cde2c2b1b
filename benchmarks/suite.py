"""Which benchmarks there are, and how one is run."""

import os
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures import Figure
from benchmarks.stream import Stream
from infra.servers import running

ONE_CORE = ("embedded", "reader", "recall", "calendars")
ON_SERVERS = ("cluster", "fairness", "reminders", "growth", "http")
NAMES = (*ONE_CORE, *ON_SERVERS, "cold", "map")


def measure(name: str, conversations: Path | None, scale: float = 1) -> list[Figure]:
    # A benchmark must never reach the cluster or the folder that this shell is set up for.
    for variable in [each for each in os.environ if each.startswith(("NUCLEATE_KAFKA", "NUCLEATE_DATA"))]:
        del os.environ[variable]
    if name in ONE_CORE and hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    benchmark, stream = import_module(f"benchmarks.{name}"), Stream(conversations, scale)
    if name not in ON_SERVERS:
        return list(benchmark.measure(stream))
    with TemporaryDirectory() as folder, running(folder) as servers:
        return list(benchmark.measure(servers, stream))
