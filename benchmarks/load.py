"""Sending a cluster events: as fast as Kafka takes them, or at a steady pace while timing their signals."""

import asyncio
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from time import perf_counter, sleep

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition

from benchmarks.processes import POLL_SECONDS
from benchmarks.stream import Event, Stream
from nucleate import Settings, wiring
from nucleate.schemas import Topics
from nucleate.streams.kafka.consumer import spans_of

WARM_EVENTS = 10_000
WARM_SPACES = 40
PACE = 200
"""Events a second."""

PROBE_EVERY = 5
RELAY_SECONDS = 2
MOST_UNANSWERED = 0.02
"""The turns around a probe can make the fold read it otherwise, and then it causes no signal."""


async def _send(producer: AIOKafkaProducer, settings: Settings, event: Event) -> None:
    topic = Topics(settings.topic_prefix).events
    await producer.send(topic, json.dumps(event).encode(), event["space"].encode())


async def _produce(settings: Settings, events: Iterable[Event]) -> dict[str, int]:
    """Return the offset at which each partition then ends."""
    async with AIOKafkaProducer(bootstrap_servers=settings.kafka, linger_ms=5) as producer:
        for event in events:
            await _send(producer, settings, event)
    spans = await spans_of(wiring.kafka_address(settings), [Topics(settings.topic_prefix).events])
    return {partition: span.stop for partition, span in spans.items()}


def seconds_to_fold(settings: Settings, events: Iterable[Event]) -> float:
    """From the first record produced to the last one committed."""
    with closing(wiring.open_store(settings)) as store:
        started = perf_counter()
        ends = asyncio.run(_produce(settings, events))
        while any(cursor.offset < ends[cursor.name] for cursor in store.cursors(ends)):
            sleep(POLL_SECONDS)
        return perf_counter() - started


def warm_up(settings: Settings, stream: Stream) -> None:
    """Kafka and Neo4j are slow until Java has compiled them."""
    seconds_to_fold(
        settings, stream.events(stream.scaled(WARM_EVENTS), WARM_SPACES, f"{settings.topic_prefix}-warm")
    )


def _with_probes(events: Iterable[Event]) -> Iterator[Event]:
    """Make every few events raise an intent or finish it, so that each is answered by a signal."""
    asked: set[str] = set()
    for number, event in enumerate(events):
        if number % PROBE_EVERY == 0:
            asked ^= {event["space"]}
            text = "I need to descale the kettle" if event["space"] in asked else "Descaled the kettle, done"
            event |= {"text": text, "speaker": "Ada", "role": "user", "meta": {"probe": number}}
        yield event


def delays(
    settings: Settings,
    events: Iterable[Event],
    meanwhile: Callable[[], object],
    *,
    pace: int = PACE,
    answers_on: str | None = None,
) -> list[float]:
    """Send for as long as `meanwhile` runs, in a thread. For each probe in order, return the milliseconds
    from when it was due to be sent until its answer was read, by default on the intent topic."""
    topic = answers_on or Topics(settings.topic_prefix).intents
    return asyncio.run(_delays(settings, _with_probes(events), meanwhile, pace, topic))


async def _delays(
    settings: Settings, events: Iterable[Event], meanwhile: Callable[[], object], pace: int, topic: str
) -> list[float]:
    due, answered = dict[int, float](), dict[int, float]()
    async with (
        AIOKafkaProducer(bootstrap_servers=settings.kafka, enable_idempotence=True) as producer,
        AIOKafkaConsumer(bootstrap_servers=settings.kafka) as consumer,
        asyncio.TaskGroup() as tasks,
    ):
        consumer.assign([TopicPartition(topic, each) for each in range(settings.partitions)])
        await consumer.seek_to_end()
        listening = tasks.create_task(_listen(consumer, answered))
        other_work, started = tasks.create_task(asyncio.to_thread(meanwhile)), perf_counter()
        for number, event in enumerate(events):
            await asyncio.sleep(started + number / pace - perf_counter())
            if other_work.done():
                break
            if "meta" in event:
                due[number] = started + number / pace
            await _send(producer, settings, event)
        await asyncio.to_thread(seconds_to_fold, settings, [])
        await asyncio.sleep(RELAY_SECONDS)
        listening.cancel()
    if len(answered) < (1 - MOST_UNANSWERED) * len(due):
        raise SystemExit(f"Only {len(answered)} of {len(due)} probes were answered.")
    return [1000 * (answered[number] - at) for number, at in due.items() if number in answered]


async def _listen(consumer: AIOKafkaConsumer, answered: dict[int, float]) -> None:
    async for record in consumer:
        if meta := json.loads(record.value).get("meta"):
            answered.setdefault(meta["probe"], perf_counter())
