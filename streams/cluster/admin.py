"""What takes Kafka's admin client: making sure of the topics, and asking about the workers' group."""

import asyncio
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from typing import Any

from aiokafka import errors
from aiokafka.admin import AIOKafkaAdminClient, NewPartitions, NewTopic

from nucleate.graph.store.base import Store
from nucleate.streams.cluster.address import PARTITIONS_FACT, ClusterError, KafkaAddress

READY_SECONDS = 30
POLL_SECONDS = 0.1
MILLISECONDS_A_DAY = 86_400_000


@asynccontextmanager
async def _admin(address: KafkaAddress) -> AsyncIterator[AIOKafkaAdminClient]:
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
    async with _admin(address) as admin:
        answers = await admin.describe_consumer_groups([address.group])
    groups = [group for answer in answers for group in answer.to_object()["groups"]]
    return [member for group in groups for member in group["members"]]


async def ensure_topics(address: KafkaAddress) -> int:
    """Create the topics that are missing, and return the event topic's partition count.

    Where all exist it only reads metadata, which needs no admin rights.
    """
    names = [*address.topics.inputs, *address.topics.outputs]
    async with _admin(address) as admin:
        if missing := sorted(set(names) - set(await admin.list_topics())):
            await _create(admin, missing, address)
        while not (counts := _partition_counts(await admin.describe_topics(names))):  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)
    return counts[address.topics.events]


async def partition_counts(address: KafkaAddress, names: Collection[str]) -> dict[str, int]:
    """Of those that exist. Asking about any other could make the broker create it."""
    async with _admin(address) as admin:
        existing = sorted(set(names) & set(await admin.list_topics()))
        topics = await admin.describe_topics(existing) if existing else []
    return {topic["topic"]: len(topic["partitions"]) for topic in topics}


async def add_partitions(address: KafkaAddress, count: int) -> None:
    """Raise the event topic's count, and return once every partition has a leader."""
    topic = address.topics.events
    async with _admin(address) as admin:
        try:
            await admin.create_partitions({topic: NewPartitions(count)})
        except errors.TopicAuthorizationFailedError as error:
            raise ClusterError(
                f"This user may not alter {topic}. Have it given {count} partitions, and run this again."
            ) from error
        while _partition_counts(await admin.describe_topics([topic])).get(topic) != count:  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)


async def _create(admin: AIOKafkaAdminClient, names: list[str], address: KafkaAddress) -> None:
    retention = round(address.retention_days * MILLISECONDS_A_DAY) if address.retention_days > 0 else -1
    config = {"retention.ms": str(retention)}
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


def require_partition_count(store: Store, topic: str, count: int) -> None:
    """A change of count would move spaces to other partitions, and their events out of order."""
    if (recorded := int(store.record(PARTITIONS_FACT.format(topic), str(count)))) != count:
        raise ClusterError(
            f"{topic} had {recorded} partitions and now has {count}, which would reorder events. "
            f"With the workers stopped, run `nucleate partitions {count}`."
        )
