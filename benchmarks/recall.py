"""How long a recall takes, beside SQLite's full-text search over the same messages."""

import re
import resource
import sqlite3
import statistics
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

import nucleate  # It exports lazily, so the baseline's process never loads it.
from benchmarks.figures import Figure, seconds_for
from benchmarks.stream import SPEAKERS, Stream

SIZES = (1_000, 100_000)
A_CALL = 1000
QUERIES = 200
QUERY_WORDS = 3
SOUGHT_WORD = re.compile(r"\b[a-z]{5,}\b")
SPACE = "space-0"
BASELINE = "SQLite FTS5, words only"
MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


class Timing(NamedTuple):
    first_seconds: float
    peak_megabytes: float
    median_ms: float


def measure(stream: Stream) -> Iterator[Figure]:
    for size in SIZES:
        with TemporaryDirectory() as folder:
            queries = _fill(Path(folder), stream, size)
            ours, theirs = (_afresh(ask, Path(folder), queries) for ask in (_ask_memory, _ask_fts))
        yield Figure(
            f"hybrid recall, median, {size:,} events", "ms", ours.median_ms, theirs.median_ms, BASELINE
        )
    first = f"first recall after opening {SIZES[-1]:,} events"
    yield Figure(first, "s", ours.first_seconds, theirs.first_seconds, BASELINE)
    yield Figure(f"{first}, peak memory", "MB", ours.peak_megabytes, theirs.peak_megabytes, BASELINE)


def _fill(folder: Path, stream: Stream, size: int) -> list[str]:
    """Store the same messages in both, and make questions of some from all through the log."""
    events, sought = stream.events(size, spaces=1), list[list[str]]()
    with nucleate.Memory(folder / "memory") as memory, closing(sqlite3.connect(folder / "fts")) as fts, fts:
        fts.execute("CREATE VIRTUAL TABLE said USING fts5(text, tokenize = porter)")
        while call := list(islice(events, A_CALL)):
            memory.publish(call)
            fts.executemany("INSERT INTO said VALUES (?)", [(event["text"],) for event in call])
            sought += filter(None, (SOUGHT_WORD.findall(event["text"])[:QUERY_WORDS] for event in call))
    return [
        f"What did {SPEAKERS[number % 2][0]} say about {' '.join(words)}?"
        for number, words in enumerate(sought[:: max(1, len(sought) // QUERIES)][:QUERIES])
    ]


def _afresh(ask: Callable[[Path, list[str]], Timing], folder: Path, queries: list[str]) -> Timing:
    """In a process that has loaded nothing, and whose peak owes nothing to the filling."""
    with ProcessPoolExecutor(1, get_context("forkserver")) as process:
        return process.submit(ask, folder, queries).result()


def _timed(ask: Callable[[str], object], queries: list[str], opening_seconds: float) -> Timing:
    first = opening_seconds + seconds_for(partial(ask, queries[0]))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * MAXRSS_BYTES / 1e6
    return Timing(
        first, peak, 1000 * statistics.median(seconds_for(partial(ask, each)) for each in queries[1:])
    )


def _ask_memory(folder: Path, queries: list[str]) -> Timing:
    started = perf_counter()
    with nucleate.Memory(folder / "memory") as memory:
        return _timed(partial(memory.recall, SPACE), queries, perf_counter() - started)


def _ask_fts(folder: Path, queries: list[str]) -> Timing:
    started = perf_counter()
    with closing(sqlite3.connect(folder / "fts")) as fts:

        def ask(query: str) -> object:
            words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
            return fts.execute("SELECT text FROM said(?) ORDER BY rank LIMIT 10", [words]).fetchall()

        return _timed(ask, queries, perf_counter() - started)
