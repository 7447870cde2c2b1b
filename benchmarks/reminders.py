"""Many reminders that are due at one instant, in spaces that are not loaded, while ingest goes on."""

import asyncio
import json
import sys
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from aiokafka import AIOKafkaConsumer, TopicPartition

from benchmarks.figures import Figure
from benchmarks.loading import seconds_to_fold
from benchmarks.probing import PACE, delays
from benchmarks.site import Site, own_servers
from benchmarks.stream import Event, Stream
from infra.servers import Servers
from nucleate import Settings
from nucleate.schemas import Topics

SPACES = 20_000
EARLIER_MESSAGES = 3
NOTICE = timedelta(minutes=20)
BUSY_SPACES = 40
CALM_SECONDS = 10
LOST_SECONDS = 600


def _asking(stream: Stream, spaces: list[str], due: datetime) -> Iterator[Event]:
    said = {"at": (due - NOTICE).isoformat(), "timezone": "UTC"}
    for space in spaces:
        yield from (event | said | {"space": space} for event in stream.events(EARLIER_MESSAGES, 1))
        yield said | {
            "type": "chat",
            "space": space,
            "text": f"Remind me at {due:%I:%M %p} to water the beans",
        }


async def _nudged(settings: Settings, spaces: list[str]) -> list[float]:
    """When each space's nudge was read."""
    topic, sent = Topics(settings.topic_prefix).intents, dict[str, float]()
    async with (
        asyncio.timeout(LOST_SECONDS),
        AIOKafkaConsumer(bootstrap_servers=settings.kafka, auto_offset_reset="earliest") as consumer,
    ):
        consumer.assign([TopicPartition(topic, each) for each in range(settings.partitions)])
        while len(sent) < len(spaces):
            record = await consumer.getone()
            if b"Reminder: Water the beans" in record.value:
                sent.setdefault(json.loads(record.value)["space"], time.time())
    return list(sent.values())


def measure_on(servers: Servers, stream: Stream) -> Iterator[Figure]:
    site = Site(servers)
    settings, prefix = site.settings, site.settings.topic_prefix
    spaces = [f"{prefix}-asleep-{number}" for number in range(stream.scaled(SPACES))]
    with site.worker(timers=False):
        seconds_to_fold(settings, _asking(stream, spaces, datetime.now(UTC)))
        events = stream.events(sys.maxsize, BUSY_SPACES, f"{prefix}-calm")
        calm = delays(settings, events, lambda: time.sleep(CALM_SECONDS))
    # All are due by now, so the instant is the start of a worker that has its timers on.
    instant, heard = time.time(), list[float]()
    with site.worker():
        events = stream.events(sys.maxsize, BUSY_SPACES, f"{prefix}-busy")
        busy = delays(settings, events, lambda: heard.extend(asyncio.run(_nudged(settings, spaces))))
    title = f"{len(spaces):,} reminders at one instant"
    yield Figure(f"{title}, until the last", "s", max(heard) - instant, min(heard) - instant, "the first")
    yield Figure(f"{title}, worst delay of {PACE} events a second", "ms", max(busy), max(calm), "in calm")


def measure(stream: Stream) -> Iterator[Figure]:
    with own_servers() as servers:
        yield from measure_on(servers, stream)
