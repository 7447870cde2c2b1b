"""Recall over HTTP in spaces that `nucleate serve` has had to evict, beside a server that holds them all."""

from collections.abc import Iterator
from itertools import cycle
from tempfile import TemporaryDirectory

from benchmarks.figures import HITS, Figure, percentile, seconds_to_answer
from benchmarks.processes import serving
from benchmarks.recall import questions_about
from benchmarks.stream import Stream
from nucleate import Client

SPACES = 24
EVENTS_PER_SPACE = 1000
ROUNDS = 16
LIMIT_MIB = 32
"""About four of the spaces fit, so each has been evicted when its turn comes again."""

AMPLE_MIB = 1024


def measure(stream: Stream) -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        with serving(folder, cache_mib=LIMIT_MIB) as (url, _), Client(url) as client:
            questions = _fill(client, stream)
        with serving(folder, cache_mib=LIMIT_MIB) as (url, limited), Client(url) as client:
            cold = _recall_ms(client, questions)
        with serving(folder, cache_mib=AMPLE_MIB) as (url, ample), Client(url) as client:
            warm = _recall_ms(client, questions)
    title = f"recall over HTTP in a cold space of {EVENTS_PER_SPACE:,} events"
    for name, rank in (("median", 50), ("p99", 99)):
        yield Figure(f"{title}, {name}", "ms", percentile(cold, rank), percentile(warm, rank), "warm")
    peak = f"peak memory of serve, {SPACES} such spaces and cache_mib = {LIMIT_MIB}"
    yield Figure(peak, "MB", limited.peak_megabytes, ample.peak_megabytes, "all of them warm")


def _fill(client: Client, stream: Stream) -> dict[str, list[str]]:
    """Give each space a stretch of the stream, and make questions of its messages."""
    questions = {}
    for number in range(SPACES):
        events = list(stream.events(EVENTS_PER_SPACE, spaces=1, prefix=f"cold-{number}"))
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
