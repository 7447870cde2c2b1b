"""Read-only questions to the servers, for `nucleate doctor` and the dashboard."""

import asyncio
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

from aiokafka.coordinator.protocol import ConsumerProtocolMemberAssignment
from redis import AuthenticationError, RedisError

from nucleate.graph.store.base import require_format
from nucleate.graph.store.neo4j_connection import Neo4jAddress, Neo4jConnection
from nucleate.schemas.results.dashboard import WorkerState
from nucleate.streams.core.inspection import StoreFacts
from nucleate.streams.kafka.address import PARTITIONS_FACT, ClusterError, KafkaAddress
from nucleate.streams.kafka.admin import group_members
from nucleate.streams.kafka.consumer import spans_of, start_offsets
from nucleate.streams.kafka.cursors import has_signals, lost_store_error
from nucleate.streams.kafka.routing import topic_of
from nucleate.streams.kafka.snapshots import connect

SURVEY_SECONDS = 5


def store_facts_in_neo4j(address: Neo4jAddress) -> StoreFacts:
    with closing(Neo4jConnection(address)) as connection:
        if found := connection.fact("format"):
            require_format(int(found), f"The database at {address.url}")
        return StoreFacts.read(connection.fact)


def facts_in_neo4j(address: Neo4jAddress, *keys: str) -> list[str | None]:
    with closing(Neo4jConnection(address)) as connection:
        return [connection.fact(key) for key in keys]


def redis_version(url: str, password: str | None, seconds: float) -> str:
    """No error repeats any part of the URL, since it can hold a password."""
    try:
        with connect(url, password, seconds) as redis:
            about = redis.info()
    except AuthenticationError:
        raise ClusterError("Redis refused the login. Check NUCLEATE_REDIS_PASSWORD.") from None
    except RedisError as error:
        raise ClusterError(f"Redis does not answer ({type(error).__name__}).") from None
    assert isinstance(about, dict)
    if about.get("role", "master") != "master":
        raise ClusterError("This Redis is a replica, which takes no snapshots. Name its primary.")
    return str(about.get("redis_version"))


def unread_records(kafka: KafkaAddress, neo4j: Neo4jAddress, sources: list[str]) -> int:
    """Count the records past the cursors, or raise the error that would stop a worker from starting."""
    with closing(Neo4jConnection(neo4j)) as connection:
        signalled = asyncio.run(has_signals(kafka))
        stored = connection.run("all_cursors") if connection.fact("format") else []
        recorded = connection.fact(PARTITIONS_FACT.format(kafka.topics.events))
    if signalled and not recorded:
        raise lost_store_error(kafka)
    # The spans are read after the cursors, so that a running worker's cursor is never seen past the end.
    spans = asyncio.run(spans_of(kafka, [*kafka.topics.inputs, *sources]))
    count = sum(topic_of(name) == kafka.topics.events for name in spans)
    if recorded and count and int(recorded) != count:
        raise ClusterError(f"{kafka.topics.events} had {recorded} partitions and now has {count}.")
    cursors = dict.fromkeys(spans, -1) | {name: offset for name, offset, _ in stored if name in spans}
    return sum(spans[name].stop - start for name, start in start_offsets(cursors, spans).items())


def survey(address: KafkaAddress, sources: Collection[str]) -> tuple[dict[str, range], list[WorkerState]]:
    """Each partition's offsets, and the workers. It asks in a thread, since the caller may run a loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, _survey(address, sources)).result()


async def _survey(
    address: KafkaAddress, sources: Collection[str]
) -> tuple[dict[str, range], list[WorkerState]]:
    async with asyncio.timeout(SURVEY_SECONDS):
        workers = sorted(map(_worker, await group_members(address)), key=lambda each: each.id)
        return await spans_of(address, [*address.topics.inputs, *sources]), workers


def _worker(member: dict[str, Any]) -> WorkerState:
    """During a rebalance, a member has no assignment."""
    encoded = member["member_assignment"]
    assigned = ConsumerProtocolMemberAssignment.decode(encoded).assignment if encoded else []
    return WorkerState(
        id=member["member_id"],
        host=member["client_host"].lstrip("/"),
        partitions={topic: sorted(partitions) for topic, partitions in sorted(assigned) if partitions},
    )
