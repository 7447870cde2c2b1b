"""Many reminders that are due at one instant, in spaces that are not loaded, while ingest goes on."""

import asyncio
import json
import sys
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from aiokafka import AIOKafkaConsumer, TopicPartition

from benchmarks.figures import Figure
from benchmarks.load import PACE, delays, seconds_to_fold
from benchmarks.processes import EmptyCluster
from benchmarks.stream import Event, Stream
from infra.servers import Servers
from nucleate import Settings
from nucleate.schemas import Topics

SPACES = 20_000
EARLIER_MESSAGES = 3
NOTICE_MINUTES = 20
RESTART_SECONDS = 15
BUSY_SPACES = 40
CALM_SECONDS = 10
LOST_SECONDS = 600


def _said_before(moment: float) -> Event:
    at = datetime.fromtimestamp(moment, UTC) - timedelta(minutes=NOTICE_MINUTES)
    return {"type": "chat", "at": at.isoformat(), "timezone": "UTC"}


def _set_reminders(settings: Settings, stream: Stream, spaces: list[str]) -> float:
    """Return their instant. The time that the earlier messages took tells how far off it must be."""
    said = _said_before(time.time())
    earlier = (
        each | said | {"space": name} for name in spaces for each in stream.events(EARLIER_MESSAGES, 1)
    )
    seconds = seconds_to_fold(settings, earlier)
    instant = time.time() + seconds + CALM_SECONDS + RESTART_SECONDS
    asking = _said_before(instant) | {"text": f"Remind me in {NOTICE_MINUTES} minutes to water the beans"}
    seconds_to_fold(settings, (asking | {"space": name} for name in spaces))
    return instant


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


def measure(servers: Servers, stream: Stream) -> Iterator[Figure]:
    cluster = EmptyCluster(servers)
    settings, prefix = cluster.settings, cluster.settings.topic_prefix
    spaces = [f"{prefix}-asleep-{number}" for number in range(stream.scaled(SPACES))]
    with cluster.worker(timers=False):
        instant = _set_reminders(settings, stream, spaces)
        events = stream.events(sys.maxsize, BUSY_SPACES, f"{prefix}-calm")
        calm = delays(settings, events, lambda: time.sleep(CALM_SECONDS))
    heard = list[float]()
    # A new worker has no space loaded. Should it start after the instant, that counts against it.
    with cluster.worker():
        events = stream.events(sys.maxsize, BUSY_SPACES, f"{prefix}-busy")
        busy = delays(settings, events, lambda: heard.extend(asyncio.run(_nudged(settings, spaces))))
    title = f"{len(spaces):,} reminders at one instant"
    yield Figure(f"{title}, until the last", "s", max(heard) - instant, min(heard) - instant, "the first")
    yield Figure(f"{title}, worst delay of {PACE} events a second", "ms", max(busy), max(calm), "undisturbed")
