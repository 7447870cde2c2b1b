"""Sending a cluster events as fast as Kafka takes them."""

import asyncio
import json
from collections.abc import Iterable
from contextlib import closing
from time import perf_counter, sleep

from aiokafka import AIOKafkaProducer

from benchmarks.stream import Event, Stream
from nucleate import Settings, wiring
from nucleate.schemas import Topics
from nucleate.streams.kafka.consumer import spans_of

POLL_SECONDS = 0.05
WARM_EVENTS = 10_000
WARM_SPACES = 40


async def send(producer: AIOKafkaProducer, settings: Settings, event: Event) -> None:
    topic = Topics(settings.topic_prefix).events
    await producer.send(topic, json.dumps(event).encode(), event["space"].encode())


async def _produce(settings: Settings, events: Iterable[Event]) -> dict[str, int]:
    """Return the offset at which each partition then ends."""
    async with AIOKafkaProducer(bootstrap_servers=settings.kafka, linger_ms=5) as producer:
        for event in events:
            await send(producer, settings, event)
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
