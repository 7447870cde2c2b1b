"""Recall over HTTP in spaces that `nucleate serve` has had to evict, beside a server that holds them all."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle
from tempfile import TemporaryDirectory

from benchmarks.figures import HITS, Figure, percentile, seconds_to_answer
from benchmarks.recall import MAXRSS_BYTES, questions_about
from benchmarks.stream import Stream
from nucleate import Client

SPACES = 24
EVENTS_A_SPACE = 1000
ROUNDS = 16
LIMIT_MIB = 32
"""About four of the spaces fit, so each has been evicted when its turn comes again."""

AMPLE_MIB = 1024
ADDRESS = re.compile(r"http://\S+")


@dataclass
class Server:
    client: Client
    peak_megabytes: float = 0.0
    """Known once it has stopped."""


def measure(stream: Stream) -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        with _serving(folder, LIMIT_MIB) as filling:
            questions = _fill(filling.client, stream)
        with _serving(folder, LIMIT_MIB) as limited:
            cold = _recall_ms(limited.client, questions)
        with _serving(folder, AMPLE_MIB) as ample:
            warm = _recall_ms(ample.client, questions)
    title = f"recall over HTTP in a cold space of {EVENTS_A_SPACE:,} events"
    for name, rank in (("median", 50), ("p99", 99)):
        yield Figure(f"{title}, {name}", "ms", percentile(cold, rank), percentile(warm, rank), "warm")
    peak = f"peak memory of serve, {SPACES} such spaces and cache_mib = {LIMIT_MIB}"
    yield Figure(peak, "MB", limited.peak_megabytes, ample.peak_megabytes, "all of them warm")


def _fill(client: Client, stream: Stream) -> dict[str, list[str]]:
    """Give each space a stretch of the stream, and make questions of its messages."""
    questions = {}
    for number in range(SPACES):
        events = list(stream.events(EVENTS_A_SPACE, spaces=1, prefix=f"cold-{number}"))
        client.publish(events)
        questions[events[0]["space"]] = questions_about((each["text"] for each in events), 1 + ROUNDS)
    return questions


def _recall_ms(client: Client, questions: dict[str, list[str]]) -> list[float]:
    """The spaces take turns. The first round, which also loads the model, does not count."""
    spaces = cycle(questions)
    first, *rounds = zip(*questions.values(), strict=True)
    for question in first:
        client.recall(next(spaces), question)
    asked = [question for each in rounds for question in each]
    seconds = seconds_to_answer(lambda question: client.recall(next(spaces), question, k=HITS), asked)
    return [1000 * each for each in seconds]


@contextmanager
def _serving(folder: str, cache_mib: int) -> Iterator[Server]:
    """Without timers, which would tick these old spaces up to today."""
    env = {"NUCLEATE_CACHE_MIB": str(cache_mib), "NUCLEATE_TIMERS": "false", "NUCLEATE_LOG_FORMAT": "text"}
    command = [sys.executable, "-m", "nucleate", "serve", "--data", folder, "--port", "0"]
    with subprocess.Popen(command, env=os.environ | env, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr
            if not (address := ADDRESS.search(said := process.stderr.readline())):
                raise SystemExit(f"The server did not start. {said}")
            with Client(address[0]) as client:
                yield (server := Server(client))
        finally:
            process.terminate()
        server.peak_megabytes = os.wait4(process.pid, 0)[2].ru_maxrss * MAXRSS_BYTES / 1e6
