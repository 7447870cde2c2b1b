"""Old records leave Kafka once all have read them, and the receipt of a `forget` says when."""

import asyncio
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition, errors
from aiokafka.admin import AIOKafkaAdminClient, NewTopic, RecordsToDelete
from typer.testing import CliRunner

from nucleate import NucleateError, maintenance, wiring
from nucleate.cli.main import app
from nucleate.graph.core.clock import DAY, HOUR
from nucleate.graph.store.neo4j_log import LogSettings
from nucleate.streams.kafka import admin, cursors, probes
from nucleate.streams.kafka.consumer import spans_of
from nucleate.streams.kafka.store_thread import StoreThread
from nucleate.streams.kafka.sweeper import Sweeper, sweep_state
from tests.commands import eventually
from tests.logs import as_json, chat
from tests.streams.kafka.test_sources import run


class Topics:
    """Topics of their own, which no worker reads, and a sweeper whose clock the test moves."""

    def __init__(self, rig, prefix, **settings):
        self.rig, self.prefix, self.began = rig, prefix, time.time()
        self.settings = rig.settings(topic_prefix=f"{rig.prefix}.{prefix}", partitions=1, **settings)
        self.address = wiring.kafka_address(self.settings)

    def send(self, topic, count):
        asyncio.run(admin.ensure_topics(self.address))
        self.rig.send(f"{self.prefix}.{topic}", [b"{}"] * count)

    def fold(self, offset):
        with self.rig.store() as store:
            cursors.move(store, {f"{self.address.topics.events}:0": offset})

    def commit(self, group, offset):
        async def commit():
            async with AIOKafkaConsumer(
                bootstrap_servers=self.rig.broker, group_id=group, enable_auto_commit=False
            ) as consumer:
                consumer.assign([partition := TopicPartition(self.address.topics.intents, 0)])
                await consumer.commit({partition: offset})

        asyncio.run(commit())

    def sweep(self, day):
        with self.rig.store() as store, closing(StoreThread()) as thread:
            neo4j = wiring.neo4j_address(self.settings)
            asyncio.run(Sweeper(self.address, neo4j, store, thread, lambda: self.began + day * DAY).sweep())

    def span(self, topic):
        (span,) = asyncio.run(spans_of(self.address, [f"{self.address.topics.prefix}.{topic}"])).values()
        return span.start, span.stop

    def stay(self):
        with self.rig.store() as store:
            return wiring.copies(self.settings).retentions(sweep_state(store, self.address))[0]


@pytest.fixture(autouse=True)
def _no_padding(monkeypatch):
    """It takes a second a sweep."""
    monkeypatch.setattr("nucleate.streams.kafka.sweeper.log_settings", lambda _: None)


def test_a_record_goes_a_week_after_it_was_read_and_never_unread(shared_rig, space):
    topics = Topics(shared_rig, space)
    topics.send("events", 5)
    topics.send("intents", 3)
    topics.fold(2)
    topics.commit(space, 1)
    topics.sweep(day=0)
    topics.sweep(day=6.9)
    # Each quiet partition has gained a marker, which starts a new segment.
    eventually(lambda: (topics.span("events"), topics.span("intents")) == ((0, 6), (0, 4)))
    assert (topics.stay().seconds, space in topics.stay().why) == (None, True)

    topics.fold(6)
    topics.sweep(day=60)
    assert (topics.span("events"), topics.span("intents")) == ((2, 6), (1, 4))

    topics.commit(space, 3)
    topics.sweep(day=67.1)
    assert (topics.span("events"), topics.span("intents")) == ((5, 6), (3, 4))
    assert 7 * DAY < topics.stay().seconds < 8 * DAY


def test_earlier_topics_are_taken_over_only_with_the_rights_and_an_administrators_are_not(
    shared_rig, space, monkeypatch
):
    topics = Topics(shared_rig, space)
    names = topics.address.topics
    days = dict.fromkeys(names.inputs + names.outputs, 30) | {names.chat: 2}
    configs = {
        name: {"retention.ms": f"{n * DAY * 1000:.0f}", "max.message.bytes": "5000"}
        for name, n in days.items()
    }
    new = [NewTopic(name, 1, 1, topic_configs=config) for name, config in configs.items()]
    shared_rig.administer(lambda client: client.create_topics(new))
    asyncio.run(admin.ensure_topics(topics.address))

    def overrides():
        return {
            name: each.overrides for name, each in asyncio.run(admin.topic_configs(topics.address)).items()
        }

    async def refuse(*_):
        raise errors.TopicAuthorizationFailedError

    with monkeypatch.context() as patch:
        patch.setattr(AIOKafkaAdminClient, "delete_records", refuse)
        topics.sweep(day=0)
    assert overrides() == configs
    assert (topics.stay().seconds // DAY, "would not delete" in topics.stay().why) == (37, True)

    topics.sweep(day=0)
    swept = {"retention.ms": "-1", "segment.ms": f"{2 * HOUR * 1000:.0f}", "max.message.bytes": "5000"}
    eventually(lambda: overrides() == dict.fromkeys(configs, swept) | {names.chat: configs[names.chat]})
    assert topics.stay().seconds // DAY == 9


def test_a_retention_of_zero_deletes_nothing_and_promises_nothing(shared_rig, space):
    topics = Topics(shared_rig, space, retention_days=0)
    topics.send("intents", 2)
    for day in (0, 400):
        topics.sweep(day)
    assert (topics.span("intents"), topics.stay().seconds) == ((0, 2), None)


@pytest.mark.parametrize(
    ("policy", "seconds"),
    [("keep_none", 900), ("2 days 2G", 2 * DAY + 900), ("1G size", None), ("true", None)],
)
def test_only_some_of_neo4js_policies_give_a_time(policy, seconds):
    assert LogSettings(8 << 20, policy, 900).seconds_kept == seconds


def test_the_receipt_the_command_and_doctor_say_when(shared_rig, space):
    def forgetting():
        checks = run(shared_rig, "doctor", "--timeout", "30")["checks"]
        return next(each["status"] for each in checks if each["check"] == "forgetting")

    with shared_rig.memory() as memory:
        assert memory.publish([chat(space, "hello", id=name) for name in "abc"]).deletion is None
        assert memory.forget(space, "no such event").deletion is None
        deletion, now = memory.forget(space, "a").deletion, datetime.now(UTC)
        until = {each.place: each.until for each in deletion.copies}
        assert until["redis"] <= now < until["neo4j_log"] < now + timedelta(days=1)
        assert now + timedelta(days=7) < until["kafka"] == deletion.gone_by < now + timedelta(days=8)
        assert (until["neo4j_store"], forgetting()) == (None, "ok")
        said = CliRunner().invoke(app, ["forget", "b", "--space", space], env=shared_rig.env).output
        assert "It will be gone from Nucleate's Kafka topics" in said

        shared_rig.redis.config_set("save", "3600 1")
        try:
            deletion = memory.erase(space).deletion
            assert (deletion.gone_by, forgetting()) == (None, "warn")
            assert "Redis keeps old snapshots" in deletion.describe()
        finally:
            shared_rig.redis.config_set("save", "")


def test_a_partition_that_ends_in_markers_can_be_emptied_but_a_lost_record_is_reported(shared_rig, space):
    """It is the last of the module, since it stops the worker."""
    rig, topic = shared_rig, f"{shared_rig.prefix}.chat"
    settings = rig.settings()

    async def transact(partition, *endings):
        async with AIOKafkaProducer(bootstrap_servers=rig.broker, transactional_id=space) as producer:
            for ending in endings:
                await producer.begin_transaction()
                value = as_json(chat(space, "hello", id=f"{partition} {ending}")).encode()
                await producer.send_and_wait(topic, value, partition=partition)
                await getattr(producer, f"{ending}_transaction")()

    def empty(ends):
        gone = {TopicPartition(topic, each): RecordsToDelete(end) for each, end in ends.items()}
        rig.administer(lambda client: client.delete_records(gone))

    def unread():
        return probes.unread_records(wiring.kafka_address(settings), wiring.neo4j_address(settings), [])

    for partition, endings in enumerate([["commit"], ["commit", "abort"], ["abort"]]):
        asyncio.run(transact(partition, *endings))
    ends = {0: 2, 1: 4, 2: 2}
    partitions = {f"{topic}:{each}": end for each, end in ends.items()}
    eventually(
        lambda: (
            partitions.items() <= {(s.partition, s.cursor) for s in maintenance.cursor_positions(settings)}
        )
    )
    empty(ends)
    rig.send("chat", [chat(space, "hello", id="later")], partition=0)
    with rig.memory() as memory:
        said = lambda: {node.get("event_id") for node in memory.export(space)["nodes"]} - {None}  # noqa: E731
        eventually(lambda: said() == {"0 commit", "1 commit", "later"})
    assert (unread(), maintenance.skip_gaps(settings, dry_run=True)) == (0, [])

    rig.workers[0].kill()
    rig.workers[0].wait()
    rig.send("chat", [chat(space, "hello", id="lost")], partition=1)
    empty({1: 5})
    with pytest.raises(NucleateError, match="retention deleted unread records"):
        unread()
