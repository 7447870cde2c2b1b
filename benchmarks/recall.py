"""How long a recall takes, beside mem0, Graphiti and SQLite's full-text search over the same messages."""

import re
import resource
import sqlite3
import statistics
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

import nucleate  # It exports lazily, so the baseline's process never loads it.
from benchmarks.figures import HITS, MAXRSS_BYTES, Figure, in_new_process, seconds_to_answer
from benchmarks.peers.processes import Peer, graphiti, mem0
from benchmarks.stream import SITTING_EVENTS, SPEAKERS, Event, Stream

GRAPHITI_EVENTS = 6 * SITTING_EVENTS
"""About what it takes in a minute."""

MEM0_EVENTS = 1_000
LARGE_EVENTS = 100_000
BATCH_EVENTS = 1000
QUERIES = 200
TURN_QUERIES = 20
QUERY_WORDS = 3
SOUGHT_WORD = re.compile(r"\b[a-z]{5,}\b")
SPACE = "space-0"
FTS = "SQLite FTS5, words only"


Search = Callable[[str], Sequence[object]]


class Timing(NamedTuple):
    first_seconds: float
    peak_megabytes: float
    median_ms: float


def measure(stream: Stream) -> Iterator[Figure]:
    with mem0(infer=False) as peer:
        yield from _compare(list(stream.events(MEM0_EVENTS, spaces=1)), peer, BATCH_EVENTS)
    with graphiti() as peer:
        yield from _compare(list(stream.events(GRAPHITI_EVENTS, spaces=1)), peer, SITTING_EVENTS)
    yield from _large(stream)


def _compare(events: list[Event], peer: Peer, batch_size: int) -> Iterator[Figure]:
    """They take turns with a few questions at a time. None is asked twice, and the first turn warms up."""
    peer.ingest(events, batch_size)
    with TemporaryDirectory() as name:
        queries = _fill(folder := Path(name), events)
        with _memory(folder) as ours, _fts(folder) as fts:
            searches: dict[str, Callable[[list[str]], list[float]]] = {
                "Nucleate": partial(seconds_to_answer, ours),
                peer.name: partial(peer.search, SPACE),
                FTS: partial(seconds_to_answer, fts),
            }
            _, *turns = (
                {name: search(queries[start : start + TURN_QUERIES]) for name, search in searches.items()}
                for start in range(0, len(queries), TURN_QUERIES)
            )
    medians = {name: _median_ms(each for turn in turns for each in turn[name]) for name in searches}
    median = medians.pop("Nucleate")
    for name, baseline in medians.items():
        yield Figure(f"hybrid recall, median, {len(events):,} events", "ms", median, baseline, name)


def _large(stream: Stream) -> Iterator[Figure]:
    with TemporaryDirectory() as name:
        queries = _fill(folder := Path(name), stream.events(LARGE_EVENTS, spaces=1))
        ours, theirs = (
            in_new_process(partial(_from_cold, opened, folder, queries)) for opened in (_memory, _fts)
        )
    size = f"{LARGE_EVENTS:,} events"
    yield Figure(f"hybrid recall, median, {size}", "ms", ours.median_ms, theirs.median_ms, FTS)
    first = f"first recall after opening {size}"
    yield Figure(first, "s", ours.first_seconds, theirs.first_seconds, FTS)
    yield Figure(f"{first}, peak memory", "MB", ours.peak_megabytes, theirs.peak_megabytes, FTS)


def _fill(folder: Path, events: Iterable[Event]) -> list[str]:
    """Store the same messages in both, and make questions of them."""
    rest, texts = iter(events), list[str]()
    with nucleate.Memory(folder / "memory") as memory, closing(sqlite3.connect(folder / "fts")) as fts, fts:
        fts.execute("CREATE VIRTUAL TABLE said USING fts5(text, tokenize = porter)")
        while call := list(islice(rest, BATCH_EVENTS)):
            memory.publish(call)
            fts.executemany("INSERT INTO said VALUES (?)", [(event["text"],) for event in call])
            texts += (event["text"] for event in call)
    return questions_about(texts, QUERIES)


def questions_about(texts: Iterable[str], count: int) -> list[str]:
    """Distinct questions, made of the words of texts from all through these."""
    phrases = (" ".join(SOUGHT_WORD.findall(text)[:QUERY_WORDS]) for text in texts)
    sought = list(dict.fromkeys(filter(None, phrases)))
    return [
        f"What did {SPEAKERS[number % 2][0]} say about {words}?"
        for number, words in enumerate(sought[:: max(1, len(sought) // count)][:count])
    ]


def _from_cold(
    opened: Callable[[Path], AbstractContextManager[Search]], folder: Path, queries: list[str]
) -> Timing:
    started = perf_counter()
    with opened(folder) as search:
        search(queries[0])
        first = perf_counter() - started
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * MAXRSS_BYTES / 1e6
        return Timing(first, peak, _median_ms(seconds_to_answer(search, queries[1:])))


def _median_ms(seconds: Iterable[float]) -> float:
    return 1000 * statistics.median(seconds)


@contextmanager
def _memory(folder: Path) -> Iterator[Search]:
    with nucleate.Memory(folder / "memory") as memory:
        yield partial(memory.recall, SPACE, k=HITS)


@contextmanager
def _fts(folder: Path) -> Iterator[Search]:
    with closing(sqlite3.connect(folder / "fts")) as fts:

        def search(query: str) -> Sequence[object]:
            words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
            return fts.execute("SELECT text FROM said(?) ORDER BY rank LIMIT ?", [words, HITS]).fetchall()

        yield search
