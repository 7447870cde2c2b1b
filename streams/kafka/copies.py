"""Where the servers' files still hold forgotten text, and until when, by their real configuration."""

import asyncio
import math
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, cast

from redis import RedisError

from nucleate.graph.store.errors import StoreError
from nucleate.graph.store.neo4j_connection import Neo4jAddress
from nucleate.graph.store.neo4j_log import FILE_SIZE, POLICY, log_settings
from nucleate.schemas.signals import Copy, CopyPlace, Deletion
from nucleate.streams.kafka.address import ClusterError, KafkaAddress
from nucleate.streams.kafka.admin import TopicConfig, sweep_seconds, topic_configs
from nucleate.streams.kafka.snapshots import connect
from nucleate.streams.kafka.sweeper import SweepState

ASK_SECONDS = 5
NEO4J_SWEEPS = 3
"""One fills the log's file, and one the file after it. A last one causes the checkpoint that prunes them."""

LONGEST_RETENTION = timedelta(days=365_000)
"""A retention may be set so high, in place of "for ever", that no date could hold it."""

STORE_FILES = "Neo4j's store files can keep deleted text until their space is reused."
BROKER_DELAY_SECONDS = 2 * 3600
"""Allows for the broker's retention check, every 5 minutes by default, and for a producer's fast clock."""


class Retention(NamedTuple):
    """How long forgotten text stays in one place. `seconds` is None where no limit is known."""

    place: CopyPlace
    seconds: float | None
    why: str


@dataclass(frozen=True)
class Copies:
    """It only reads. A server that does not answer is reported as having no known limit."""

    kafka: KafkaAddress
    neo4j: Neo4jAddress
    redis_url: str = field(repr=False)
    redis_password: str | None = field(repr=False)
    sources: Collection[str] = ()

    def retentions(self, state: SweepState | None) -> list[Retention]:
        # In threads, since the caller may have a loop.
        with ThreadPoolExecutor(3) as pool:
            asked = pool.submit(self._kafka, state), pool.submit(self._neo4j, state), pool.submit(self._redis)
        return [each.result() for each in asked]

    def deletion(self, read_state: Callable[[], SweepState | None]) -> Deletion:
        """The part of a receipt that says when the text that was just forgotten leaves each place."""
        try:
            state = read_state()
        except StoreError:
            state = None
        retentions, now = self.retentions(state), datetime.now(UTC)
        copies = [
            Copy(place=place, until=_after(now, seconds), why=why) for place, seconds, why in retentions
        ]
        dates = [each.until for each in copies if each.until]
        gone_by = max(dates) if len(dates) == len(copies) else None
        copies.append(Copy(place="neo4j_store", why=STORE_FILES))
        if self.sources:
            names = ", ".join(sorted(set(self.sources)))
            copies.append(Copy(place="source", why=f"Nucleate deletes nothing from your topics {names}."))
        return Deletion(gone_by=gone_by, copies=copies)

    def _kafka(self, state: SweepState | None) -> Retention:
        try:
            configs = asyncio.run(asyncio.wait_for(topic_configs(self.kafka), ASK_SECONDS))
        except ClusterError as error:
            return Retention("kafka", None, str(error))
        except TimeoutError:
            return Retention("kafka", None, "Kafka did not show the configuration of its topics in time.")
        swept = [topic for topic, config in configs.items() if config.swept]
        if swept and (obstacle := _obstacle(state)):
            return Retention("kafka", None, obstacle)
        kept = {topic: seconds_kept(config, state) for topic, config in configs.items()}
        if unlimited := sorted(topic for topic, seconds in kept.items() if seconds is None):
            return Retention("kafka", None, f"Kafka keeps the records of {', '.join(unlimited)} for ever.")
        seconds = max(filter(None, kept.values()), default=0)
        if others := sorted(configs.keys() - swept):
            why = f"Kafka deletes the records of {', '.join(others)} by their age, read or not."
            return Retention("kafka", seconds, f"{why} {state.failure}" if state and state.failure else why)
        return Retention("kafka", seconds, "Workers delete a record `retention_days` after it was read.")

    def _neo4j(self, state: SweepState | None) -> Retention:
        if (settings := log_settings(self.neo4j)) is None:
            return Retention("neo4j_log", None, "Neo4j did not show the settings of its transaction log.")
        if not settings.fillable:
            why = f"Neo4j keeps its newest log file until that has {settings.file_bytes >> 20} MiB"
            return Retention("neo4j_log", None, f"{why} ({FILE_SIZE}).")
        if (seconds := settings.seconds_kept) is None:
            why = f"Neo4j does not prune its log by time ({POLICY}={settings.policy}, or db.checkpoint)."
            return Retention("neo4j_log", None, why)
        if state is None:
            return Retention("neo4j_log", None, "No worker has begun to renew Neo4j's log files.")
        seconds += NEO4J_SWEEPS * sweep_seconds(state.keep_seconds)
        return Retention(
            "neo4j_log", seconds, "Workers fill the log's newest file, and Neo4j then deletes it."
        )

    def _redis(self) -> Retention:
        try:
            with connect(self.redis_url, self.redis_password) as redis:
                config = {
                    name: cast("dict[str, str]", redis.config_get(name)).get(name)
                    for name in ("appendonly", "save")
                }
        except (RedisError, ClusterError) as error:
            return Retention("redis", None, f"Redis did not show its configuration ({type(error).__name__}).")
        if config == {"appendonly": "no", "save": ""}:
            return Retention("redis", 0, "Redis writes no file.")
        return Retention("redis", None, "Redis keeps old snapshots in its files until it rewrites them.")


def _obstacle(state: SweepState | None) -> str | None:
    if state is None:
        return "No worker has begun to delete old records from Kafka."
    if state.failure:
        return f"Workers cannot delete old records. {state.failure}"
    if state.behind:
        return f"Kafka keeps records until these consumer groups have read them: {', '.join(state.behind)}."
    return None


def _after(now: datetime, seconds: float | None) -> datetime | None:
    if seconds is None or seconds > LONGEST_RETENTION.total_seconds():
        return None
    return now + timedelta(seconds=math.ceil(seconds))


def seconds_kept(config: TopicConfig, state: SweepState | None) -> float | None:
    """How long a record that has been read by now can stay in the broker's files. None is without limit."""
    delay = config.seconds("segment.ms") + config.seconds("file.delete.delay.ms") + BROKER_DELAY_SECONDS
    if not config.swept:
        kept = config.seconds("retention.ms")
        return kept + delay if config.deletes and kept >= 0 else None
    if not (state and state.keep_seconds):
        return None
    # One sweep closes the record's segment, one notes that all of it was read, and one deletes it.
    return state.keep_seconds + 3 * sweep_seconds(state.keep_seconds) + delay
