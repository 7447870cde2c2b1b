import asyncio
import ssl
from dataclasses import replace
from uuid import uuid4

import pytest
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import KafkaError
from redis import Redis

from infra.probes import probe_neo4j
from infra.servers import Servers

pytestmark = pytest.mark.cluster


async def secured_brokers(env: dict[str, str]) -> list[str]:
    context = ssl.create_default_context(cafile=env["NUCLEATE_KAFKA_CA_FILE"])
    context.verify_flags |= ssl.VERIFY_X509_STRICT
    admin = AIOKafkaAdminClient(
        bootstrap_servers=env["NUCLEATE_KAFKA"],
        security_protocol=env["NUCLEATE_KAFKA_SECURITY"],
        sasl_mechanism=env["NUCLEATE_KAFKA_MECHANISM"],
        sasl_plain_username=env["NUCLEATE_KAFKA_USER"],
        sasl_plain_password=env["NUCLEATE_KAFKA_PASSWORD"],
        ssl_context=context,
    )
    try:
        await admin.start()
        return [f"{each['host']}:{each['port']}" for each in (await admin.describe_cluster())["brokers"]]
    finally:
        await admin.close()


def test_the_secured_listener_takes_only_its_own_password(servers: Servers) -> None:
    env = servers.secured_kafka_env
    assert asyncio.run(secured_brokers(env)) == [env["NUCLEATE_KAFKA"]]
    with pytest.raises(KafkaError):
        asyncio.run(secured_brokers(env | {"NUCLEATE_KAFKA_PASSWORD": "mistyped"}))


def test_neo4j_is_ready_only_for_the_right_password(servers: Servers) -> None:
    servers.neo4j.probe()
    with pytest.raises(ConnectionError, match="Unauthorized"):
        probe_neo4j(replace(servers.deployment, neo4j_password="mistyped"))


def test_a_killed_redis_comes_back_on_its_port_and_has_kept_nothing(servers: Servers) -> None:
    key = f"infra-test:{uuid4()}"
    with Redis.from_url(servers.env["NUCLEATE_REDIS"]) as client:
        client.set(key, "kept")

    servers.redis.kill()
    was_alive = servers.redis.alive()
    servers.redis.start()

    assert not was_alive
    with Redis.from_url(servers.env["NUCLEATE_REDIS"]) as client:
        assert client.get(key) is None
