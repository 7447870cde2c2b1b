"""Kafka, one worker, Neo4j and Redis, with the producer and consumer on the same machine."""

import asyncio
import json
import statistics
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition

from benchmarks.figures import Figure, percentile
from benchmarks.site import one_worker
from benchmarks.stream import Event, Stream
from infra.servers import running
from nucleate import Settings, wiring
from nucleate.schemas import Topics

WARM_EVENTS = 20_000
BULK_EVENTS = 30_000
RUNS = 3
SPACES = 40
PACE = 200
"""Events a second, while latency is measured."""

WARM_SECONDS = 20
PACED_SECONDS = 30
PROBE_EVERY = 5
POLL_SECONDS = 0.05
LOST_SECONDS = 60


def _records(events: Iterable[Event]) -> list[tuple[bytes, bytes]]:
    return [(json.dumps(event).encode(), event["space"].encode()) for event in events]


async def _produce(settings: Settings, records: Sequence[tuple[bytes, bytes]]) -> None:
    async with AIOKafkaProducer(bootstrap_servers=settings.kafka, linger_ms=5) as producer:
        for value, key in records:
            await producer.send(Topics(settings.topic_prefix).events, value, key)


def _rate(settings: Settings, stream: Stream, size: int, run: str) -> float:
    """From the first record produced to the last one committed."""
    prefix = f"{settings.topic_prefix}-{run}"
    records = _records(stream.events(size, SPACES, prefix))
    with closing(wiring.open_store(settings)) as store:
        started = perf_counter()
        asyncio.run(_produce(settings, records))
        names = [f"{prefix}-{number}" for number in range(SPACES)]
        while sum(head.events for head in store.heads(names)) < size:
            sleep(POLL_SECONDS)
        return size / (perf_counter() - started)


def _steady_rate(settings: Settings, stream: Stream) -> float:
    _rate(settings, stream, WARM_EVENTS, "warm")
    return statistics.median(_rate(settings, stream, BULK_EVENTS, str(run)) for run in range(RUNS))


def _with_probes(events: Iterable[Event]) -> Iterator[Event]:
    """Make every few events raise an intent or finish it, so that each is answered by a signal."""
    asked: set[str] = set()
    for number, event in enumerate(events):
        if number % PROBE_EVERY == 0:
            asked ^= {event["space"]}
            text = "I need to descale the kettle" if event["space"] in asked else "Descaled the kettle, done"
            event |= {"text": text, "role": "user", "meta": {"probe": number}}
        yield event


async def _delays(settings: Settings, events: list[Event], answers_on: str) -> list[float]:
    """Milliseconds from when each probe was due to be sent until its answer is read from `answers_on`."""
    records, delays = _records(events), dict[int, float]()
    async with (
        AIOKafkaProducer(bootstrap_servers=settings.kafka, enable_idempotence=True) as producer,
        AIOKafkaConsumer(bootstrap_servers=settings.kafka) as consumer,
    ):
        consumer.assign([TopicPartition(answers_on, each) for each in range(settings.partitions)])
        await consumer.seek_to_end()
        started = perf_counter()

        async def send() -> None:
            for number, (value, key) in enumerate(records):
                await asyncio.sleep(started + number / PACE - perf_counter())
                await producer.send(Topics(settings.topic_prefix).events, value, key)

        async with asyncio.timeout(len(records) / PACE + LOST_SECONDS), asyncio.TaskGroup() as tasks:
            tasks.create_task(send())
            while len(delays) < len(records) // PROBE_EVERY:
                if meta := json.loads((await consumer.getone()).value).get("meta"):
                    delays.setdefault(meta["probe"], 1000 * (perf_counter() - started - meta["probe"] / PACE))
    return [delay for number, delay in delays.items() if number >= WARM_SECONDS * PACE]


def _latencies(settings: Settings, stream: Stream, topic: str) -> list[float]:
    events = stream.events((WARM_SECONDS + PACED_SECONDS) * PACE, SPACES, f"{topic}-paced")
    return asyncio.run(_delays(settings, list(_with_probes(events)), topic))


def measure(stream: Stream) -> Iterator[Figure]:
    with TemporaryDirectory() as folder, running(folder) as servers:
        with one_worker(servers, "benchmarks.empty_fold") as settings:
            ceiling = _steady_rate(settings, stream)
            floor = _latencies(settings, stream, Topics(settings.topic_prefix).events)
        with one_worker(servers, "nucleate") as settings:
            yield Figure(
                "cluster, one worker", "events/s", _steady_rate(settings, stream), ceiling, "empty fold"
            )
            delays = _latencies(settings, stream, Topics(settings.topic_prefix).intents)
    for name, rank in (("median", 50), ("p99", 99)):
        ours, baseline = percentile(delays, rank), percentile(floor, rank)
        yield Figure(f"produce to signal at {PACE} a second, {name}", "ms", ours, baseline, "Kafka alone")
