"""A cluster of one's own on the shared servers: new topics, an empty graph, and workers to start and kill."""

import asyncio
import secrets
import subprocess
from contextlib import closing

import neo4j
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient
from redis import Redis

from nucleate import Memory, Settings
from nucleate.graph.store.neo4j import Neo4jStore
from nucleate.graph.store.neo4j_connection import Neo4jAddress
from tests.commands import eventually, spawn
from tests.logs import as_json

PARTITIONS = 4


def neo4j_address(servers):
    env = servers.env
    return Neo4jAddress(env["NUCLEATE_NEO4J"], "neo4j", env["NUCLEATE_NEO4J_PASSWORD"])


def cypher(servers, query, **parameters):
    address = neo4j_address(servers)
    with neo4j.GraphDatabase.driver(address.url, auth=(address.user, address.password)) as driver:
        return driver.execute_query(query, parameters, database_=address.database)


def wipe(servers):
    cypher(servers, "MATCH (n) WHERE NOT (n:StoreFact AND n.key = 'format') DETACH DELETE n")


class Rig:
    def __init__(self, servers, folder):
        servers.start()
        wipe(servers)
        self.servers, self.folder, self.workers = servers, folder, []
        self.prefix = f"t{secrets.token_hex(4)}"
        self.broker = servers.env["NUCLEATE_KAFKA"]
        self.redis = Redis.from_url(servers.env["NUCLEATE_REDIS"])
        self.env = servers.env | {
            "NUCLEATE_TOPIC_PREFIX": self.prefix,
            "NUCLEATE_PARTITIONS": str(PARTITIONS),
            "NUCLEATE_FAILOVER_SECONDS": "4",
            "NUCLEATE_TIMERS": "false",
        }

    def close(self):
        self.redis.close()
        for worker in self.workers:
            worker.kill()
            worker.wait()
            print(worker.log.read_text())

    def administer(self, work):
        async def run():
            admin = AIOKafkaAdminClient(bootstrap_servers=self.broker)
            await admin.start()
            try:
                await work(admin)
            finally:
                await admin.close()

        asyncio.run(run())

    def settings(self, **settings):
        named = {name.removeprefix("NUCLEATE_").lower(): value for name, value in self.env.items()}
        return Settings(**named | settings)

    def memory(self, **settings):
        return Memory(settings=self.settings(**settings))

    def store(self):
        return closing(Neo4jStore(neo4j_address(self.servers)))

    def start_worker(self, *arguments, env=None, wait=True):
        log, beat = (self.folder / f"worker-{len(self.workers)}.{kind}" for kind in ("log", "beat"))
        with log.open("wb") as output:
            worker = spawn(
                *("worker", "--heartbeat", beat, *arguments),
                env=self.env | (env or {}),
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        worker.log = log
        self.workers.append(worker)
        if wait:
            eventually(lambda: beat.exists() or worker.poll() is not None)
            assert worker.poll() is None, log.read_text()
        return worker

    def send(self, topic, records, **options):
        """Produce as an outside program would. An event is keyed by its space; bytes have no key."""

        async def produce():
            async with AIOKafkaProducer(bootstrap_servers=self.broker) as producer:
                acks = []
                for record in records:
                    is_event = isinstance(record, dict)
                    value, key = (as_json(record).encode(), record["space"]) if is_event else (record, "")
                    keyed = {"key": key.encode()} | options
                    acks.append(await producer.send(f"{self.prefix}.{topic}", value, **keyed))
                return await asyncio.gather(*acks)

        return asyncio.run(produce())

    def records(self, topic):
        """All that a topic holds now, each partition in order."""

        async def consume():
            async with AIOKafkaConsumer(
                bootstrap_servers=self.broker, auto_offset_reset="earliest"
            ) as reader:
                partitions = [TopicPartition(f"{self.prefix}.{topic}", each) for each in range(PARTITIONS)]
                reader.assign(partitions)
                found, total = [], sum((await reader.end_offsets(partitions)).values())
                while len(found) < total:
                    found.append(await reader.getone())
                return found

        return asyncio.run(consume())
