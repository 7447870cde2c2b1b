"""Faults that no schedule reaches."""

import asyncio
import json
import subprocess
import sys
from unittest.mock import AsyncMock, Mock

from confluent_kafka import Producer

from nucleate import Memory
from nucleate.streams.kafka.address import KafkaAddress
from nucleate.streams.kafka.consumer import scanning
from nucleate.streams.kafka.faust_feed import FaustFeed
from nucleate.streams.kafka.inbox import Inbox
from nucleate.streams.kafka.routing import Router, home_partition
from tests.commands import eventually
from tests.logs import as_json, mixed_log
from tests.streams.kafka.rig import PARTITIONS

SPACES = [f"space {number}" for number in range(8)]
ON_A_SMALL_DISK = """
import json, resource, sys
from nucleate import Memory, NucleateError

events, stored, (_, most) = json.load(sys.stdin), 0, resource.getrlimit(resource.RLIMIT_FSIZE)
with Memory(sys.argv[1]) as memory:
    memory.intents("ada"), memory.publish(events[:10])
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, most))
    try:
        for stored in range(10, len(events), 10):
            memory.publish(events[stored : stored + 10])
    except NucleateError as error:
        print(json.dumps([stored, memory.spaces()[0].position, str(error)]), flush=True)
    resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
    memory.publish(events)
"""


def test_librdkafkas_default_partitioner_keeps_each_spaces_order(rig, memory):
    worker, topic, partitions = rig.start_worker(), f"{rig.prefix}.events", set()
    log = [event for turn in zip(*(mixed_log(space, 30) for space in SPACES), strict=True) for event in turn]
    producer = Producer({"bootstrap.servers": rig.broker, "enable.idempotence": True})
    for event in log:
        producer.produce(
            topic,
            as_json(event),
            event["space"],
            on_delivery=lambda _, sent: partitions.add((sent.key().decode(), f"{topic}:{sent.partition()}")),
        )
    assert producer.flush(60) == 0
    assert {partition == home_partition(topic, PARTITIONS, space) for space, partition in partitions} == {
        True,
        False,
    }
    memory.publish(log)
    with rig.memory() as cluster:
        eventually(lambda: cluster.spaces() == memory.spaces())
        assert list(map(cluster.export, SPACES)) == list(map(memory.export, SPACES))
    assert worker.poll() is None


def test_a_full_disk_loses_nothing_that_was_acknowledged_and_work_goes_on_once_there_is_room(
    tmp_path, memory
):
    """A limit on the size of files fails writes as a full disk does, and needs no mount."""
    log = mixed_log("ada", 300)
    done = subprocess.run(
        [sys.executable, "-c", ON_A_SMALL_DISK, tmp_path / "small"],
        input=as_json(log),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    acknowledged, position, error = json.loads(done.stdout)
    assert 10 < acknowledged == position < len(log)
    assert "disk" in error
    memory.publish(log)
    with Memory(tmp_path / "small") as small:
        assert (small.export("ada"), small.signals("ada")) == (memory.export("ada"), memory.signals("ada"))


def test_a_fetch_that_begins_during_a_rebalance_waits_for_its_end():
    async def wait():
        feed = FaustFeed(KafkaAddress("127.0.0.1:1"), Inbox(), Mock(), Router("nucleate.events", 1), 10)
        consumer = feed._consumer
        consumer.can_resume_flow.set()
        return await consumer.wait(consumer.can_resume_flow)

    assert not asyncio.run(wait()).stopped


def test_faust_asking_for_a_seek_starts_a_new_epoch_only_once_reading_has_begun():
    async def epochs():
        inbox = Inbox()
        feed = FaustFeed(KafkaAddress("127.0.0.1:1"), inbox, AsyncMock(), Router("nucleate.events", 1), 10)
        feed._consumer.seek_wait, feed._poll = AsyncMock(), AsyncMock(return_value={})
        await feed._on_assigned(None, {("nucleate.events", 0)})
        inbox.begin(inbox.epoch, {"nucleate.events:0": 0})
        await feed._on_seek()
        yield inbox.epoch
        await feed._fetch(set(), 1)
        await feed._on_seek()
        yield inbox.epoch

    async def listed():
        return [epoch async for epoch in epochs()]

    assert asyncio.run(listed()) == [1, 2]


def test_a_scan_with_nothing_to_read_ends_quietly(servers):
    async def scan():
        async with scanning(KafkaAddress(servers.env["NUCLEATE_KAFKA"])) as scanner:
            return [each async for each in scanner.batches({"empty:0": range(0)})]

    assert asyncio.run(scan()) == []
