"""Asking the servers how they are. Nothing here creates or writes anything."""

import asyncio
from contextlib import closing

from redis import AuthenticationError, Redis, RedisError

from nucleate.graph.store.base import require_format
from nucleate.graph.store.neo4j_connection import Neo4jAddress, Neo4jConnection
from nucleate.streams.core.inspection import Recorded
from nucleate.streams.kafka.address import PARTITIONS_FACT, ClusterError, KafkaAddress
from nucleate.streams.kafka.admin import group_members, partition_counts
from nucleate.streams.kafka.guards import has_signalled, lost_store
from nucleate.streams.kafka.offsets import Offsets
from nucleate.streams.kafka.routing import partition_name


def recorded_in_neo4j(address: Neo4jAddress) -> Recorded:
    with closing(Neo4jConnection(address)) as link:
        if found := _fact(link, "format"):
            require_format(int(found), f"The database at {address.url}")
        return Recorded.read(lambda key: _fact(link, key))


def _fact(link: Neo4jConnection, key: str) -> str | None:
    return next(iter(link.run("fact", key=key)), None)


def facts_in_neo4j(address: Neo4jAddress, *keys: str) -> list[str | None]:
    with closing(Neo4jConnection(address)) as link:
        return [_fact(link, key) for key in keys]


def redis_version(url: str, password: str | None, seconds: float) -> str:
    """No part of the URL is repeated, since it can hold a password."""
    try:
        with Redis.from_url(
            url, password=password, socket_timeout=seconds, socket_connect_timeout=seconds
        ) as redis:
            about = redis.info()
    except ValueError:
        raise ClusterError("NUCLEATE_REDIS is not a URL such as redis://localhost:6379.") from None
    except AuthenticationError:
        raise ClusterError("Redis refused the login. Check NUCLEATE_REDIS_PASSWORD.") from None
    except RedisError as error:
        raise ClusterError(f"Redis does not answer ({type(error).__name__}).") from None
    assert isinstance(about, dict)
    if about.get("role", "master") != "master":
        raise ClusterError("This Redis is a replica, which takes no snapshots. Name its primary.")
    return str(about.get("redis_version"))


async def workers_of(address: KafkaAddress) -> int:
    return len(await group_members(address))


def unread_records(kafka: KafkaAddress, neo4j: Neo4jAddress, sources: list[str]) -> int:
    """It raises what would make a worker refuse to start."""
    counts = asyncio.run(partition_counts(kafka, [*kafka.topics.inputs, *sources]))
    partitions = [partition_name(topic, each) for topic, count in counts.items() for each in range(count)]
    with closing(Neo4jConnection(neo4j)) as link:
        signalled = asyncio.run(has_signalled(kafka))
        found = link.run("cursors", names=partitions) if _fact(link, "format") else []
        cursors = {name: offset for name, offset, _ in found}
        recorded = _fact(link, PARTITIONS_FACT.format(kafka.topics.events))
    if signalled and not recorded:
        raise lost_store(kafka)
    if recorded and int(recorded) != (count := counts.get(kafka.topics.events, int(recorded))):
        raise ClusterError(f"{kafka.topics.events} had {recorded} partitions and now has {count}.")
    return asyncio.run(_behind(kafka, dict.fromkeys(partitions, -1) | cursors))


async def _behind(kafka: KafkaAddress, cursors: dict[str, int]) -> int:
    offsets = Offsets(kafka)
    try:
        starts, spans = await offsets.checked(cursors), await offsets.spans(cursors)
    finally:
        await offsets.close()
    return sum(spans[partition].stop - start for partition, start in starts.items())
