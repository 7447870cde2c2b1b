"""Which benchmarks there are, and how one is run."""

import os
from importlib import import_module
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.stream import Stream

ONE_CORE = ("embedded", "recall", "calendars")
NAMES = (*ONE_CORE, "cluster", "fairness", "reminders", "growth", "cold", "http", "map")


def measure(name: str, conversations: Path | None, scale: float = 1) -> list[Figure]:
    # A benchmark must never reach the cluster or the folder that this shell is set up for.
    for variable in [each for each in os.environ if each.startswith(("NUCLEATE_KAFKA", "NUCLEATE_DATA"))]:
        del os.environ[variable]
    if name in ONE_CORE and hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    return list(import_module(f"benchmarks.{name}").measure(Stream(conversations, scale)))
