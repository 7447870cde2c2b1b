"""All that needs Kafka's admin client: topics, their configuration and records, and consumer groups."""

import asyncio
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from aiokafka import TopicPartition, errors
from aiokafka.admin import AIOKafkaAdminClient, NewPartitions, NewTopic, RecordsToDelete
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType

from nucleate.graph.core.clock import DAY
from nucleate.streams.kafka.address import ClusterError, KafkaAddress

READY_SECONDS = 30
POLL_SECONDS = 0.1
SET_ON_TOPIC = 1
"""Kafka's code for the source of a value that is not the broker's default."""

LONGEST_SWEEP_SECONDS = 4 * 3600
SHORTEST_SWEEP_SECONDS = 1

EARLIER_DEFAULT_DAYS = 30
"""Topics that Nucleate created before workers deleted records have this as their `retention.ms`."""


@dataclass(frozen=True)
class TopicConfig:
    values: Mapping[str, str]
    overrides: Mapping[str, str]
    """The values that are set on the topic itself, and are not the broker's defaults."""

    def seconds(self, name: str) -> float:
        return int(self.values[name]) / 1000

    @property
    def deletes(self) -> bool:
        return "delete" in self.values["cleanup.policy"]

    @property
    def swept(self) -> bool:
        """Whether the workers delete this topic's records, in place of Kafka's own retention."""
        short_segments = self.seconds("segment.ms") <= LONGEST_SWEEP_SECONDS / 2
        return self.deletes and self.seconds("retention.ms") < 0 and short_segments

    def to_be_swept(self, keep_seconds: float) -> bool:
        """Whether workers may take over deletion. A retention that an administrator chose is left alone."""
        ours = {round(keep_seconds * 1000), EARLIER_DEFAULT_DAYS * DAY * 1000}
        return self.swept or (self.deletes and int(self.values["retention.ms"]) in ours)


def sweep_seconds(keep_seconds: float) -> float:
    """The time between two sweeps. To keep for 0 seconds is to keep for ever."""
    return max(SHORTEST_SWEEP_SECONDS, min(keep_seconds / 4 or LONGEST_SWEEP_SECONDS, LONGEST_SWEEP_SECONDS))


def swept_config(keep_seconds: float) -> dict[str, str]:
    """The configuration of a topic whose records the workers delete."""
    return {"retention.ms": "-1", "segment.ms": str(round(1000 * sweep_seconds(keep_seconds) / 2))}


@asynccontextmanager
async def _admin_client(address: KafkaAddress) -> AsyncIterator[AIOKafkaAdminClient]:
    admin = AIOKafkaAdminClient(**address.client_options())
    try:
        async with asyncio.timeout(READY_SECONDS):
            await admin.start()
            yield admin
    except (errors.KafkaError, OSError) as error:
        raise address.unavailable(error) from error
    finally:
        await admin.close()


async def group_members(address: KafkaAddress) -> list[dict[str, Any]]:
    async with _admin_client(address) as admin:
        answers = await admin.describe_consumer_groups([address.group])
    groups = [group for answer in answers for group in answer.to_object()["groups"]]
    return [member for group in groups for member in group["members"]]


async def ensure_topics(address: KafkaAddress) -> int:
    """Create the topics that are missing, and return the event topic's partition count.

    Where all exist it only reads metadata, which needs no admin rights.
    """
    names = [*address.topics.inputs, *address.topics.outputs]
    async with _admin_client(address) as admin:
        if missing := sorted(set(names) - set(await admin.list_topics())):
            await _create(admin, missing, address)
        while not (counts := _partition_counts(await admin.describe_topics(names))):  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)
    return counts[address.topics.events]


async def partition_counts(address: KafkaAddress, names: Collection[str]) -> dict[str, int]:
    """The counts for those of the topics that exist. Asking about another could make the broker create it."""
    async with _admin_client(address) as admin:
        existing = sorted(set(names) & set(await admin.list_topics()))
        topics = await admin.describe_topics(existing) if existing else []
    return {topic["topic"]: len(topic["partitions"]) for topic in topics}


async def add_partitions(address: KafkaAddress, count: int) -> None:
    """Raise the event topic's count, and return once every partition has a leader."""
    topic = address.topics.events
    async with _admin_client(address) as admin:
        try:
            await admin.create_partitions({topic: NewPartitions(count)})
        except errors.TopicAuthorizationFailedError as error:
            raise ClusterError(
                f"This user may not alter {topic}. Have it given {count} partitions, and run this again."
            ) from error
        while _partition_counts(await admin.describe_topics([topic])).get(topic) != count:  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)


async def topic_configs(address: KafkaAddress) -> dict[str, TopicConfig]:
    """The configuration of each of Nucleate's own topics that exists."""
    async with _admin_client(address) as admin:
        names = sorted({*address.topics.inputs, *address.topics.outputs} & set(await admin.list_topics()))
        answers = await admin.describe_configs([ConfigResource(ConfigResourceType.TOPIC, n) for n in names])
    found = {}
    for code, _, _, name, entries in (resource for answer in answers for resource in answer.resources):
        _require_done(code, f"show the configuration of {name}")
        overrides = {key: value for key, value, _, source, *_ in entries if source == SET_ON_TOPIC}
        found[name] = TopicConfig({key: value for key, value, *_ in entries}, overrides)
    return found


async def set_topic_configs(address: KafkaAddress, configs: Mapping[str, Mapping[str, str]]) -> None:
    """A value that is left out goes back to the broker's default."""
    resources = [ConfigResource(ConfigResourceType.TOPIC, *each) for each in configs.items()]
    async with _admin_client(address) as admin:
        answers = await admin.alter_configs(resources)
    for code, _, _, name in (resource for answer in answers for resource in answer.resources):
        _require_done(code, f"change the configuration of {name}")


async def delete_records(address: KafkaAddress, before: Mapping[TopicPartition, int]) -> None:
    async with _admin_client(address) as admin:
        try:
            await admin.delete_records({each: RecordsToDelete(offset) for each, offset in before.items()})
        except errors.TopicAuthorizationFailedError as error:
            _require_done(error.errno, f"delete records of {address.topics.prefix}.*")


async def committed_offsets(
    address: KafkaAddress, partitions: Collection[TopicPartition]
) -> dict[str, dict[TopicPartition, int]]:
    """The offsets of every consumer group but the workers', in the topics that it reads; -1 for none."""
    found = {}
    async with _admin_client(address) as admin:
        for group, protocol, *_ in await admin.list_consumer_groups():
            # A share group keeps no offsets.
            if group == address.group or protocol == "share":
                continue
            offsets = await admin.list_consumer_group_offsets(group, partitions=list(partitions))
            # aiokafka returns nothing, and does not raise, when the whole request is refused.
            if not offsets:
                raise ClusterError(f"Kafka would not say how far the consumer group {group} has read.")
            topics = {each.topic for each, at in offsets.items() if at.offset >= 0}
            found[group] = {each: at.offset for each, at in offsets.items() if each.topic in topics}
    return found


def _require_done(code: int, asked: str) -> None:
    if code:
        raise ClusterError(f"Kafka would not {asked} ({errors.for_code(code).__name__}).")


async def _create(admin: AIOKafkaAdminClient, names: list[str], address: KafkaAddress) -> None:
    config = swept_config(address.retention_seconds)
    topics = [NewTopic(name, address.partitions, address.replication, topic_configs=config) for name in names]
    for name, code, *message in (await admin.create_topics(topics)).topic_errors:
        if errors.for_code(code) not in (errors.NoError, errors.TopicAlreadyExistsError):
            raise ClusterError(
                f"Kafka would not create the topic {name}: {errors.for_code(code).__name__} {message}. "
                f"Check NUCLEATE_REPLICATION, or have an administrator create {', '.join(names)}."
            )


def _partition_counts(topics: list[dict[str, list[dict[str, int]]]]) -> dict[str, int]:
    """Empty until every topic is known, and each of its partitions has a leader."""
    ready = all(
        topic["partitions"] and all(each["leader"] >= 0 for each in topic["partitions"]) for topic in topics
    )
    return {str(topic["topic"]): len(topic["partitions"]) for topic in topics} if ready else {}
