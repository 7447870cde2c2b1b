"""Workers that stop, die and share."""

import json
import signal

import pytest
from aiokafka import TopicPartition
from aiokafka.admin import NewPartitions, RecordsToDelete

from nucleate import NucleateError
from tests.commands import eventually
from tests.logs import chat, mixed_log
from tests.streams.kafka.rig import PARTITIONS

SPACES = [f"space {number}" for number in range(8)]


def interleaved(size):
    logs = [mixed_log(space, size, seed) for seed, space in enumerate(SPACES)]
    return [event for events in zip(*logs, strict=True) for event in events]


def folded(store):
    return sum(meta.position for meta in store.metas())


def assert_same_as_embedded(rig, log, memory):
    memory.publish(log)
    expected = {each.model_dump_json().encode() for space in SPACES for each in memory.signals(space)}
    with rig.store() as store:
        eventually(lambda: folded(store) >= len(log))
    with rig.memory() as cluster:
        assert cluster.spaces() == memory.spaces()
        for space in SPACES:
            assert cluster.export(space) == memory.export(space)
            version = b"%d" % (len(log) // len(SPACES))
            key = f"{rig.prefix}:snapshot:{space}"
            eventually(lambda: rig.redis.hget(key, "position") == version)  # noqa: B023
    assert {each.value for topic in ("intents", "insights") for each in rig.records(topic)} == expected


@pytest.mark.parametrize("topic", ["events", "chat"])
def test_a_second_worker_takes_over_from_one_that_is_killed(rig, memory, topic):
    first, second = rig.start_worker(), rig.start_worker()
    eventually(lambda: all(f"on {3 * PARTITIONS // 2} partitions" in w.log.read_text() for w in rig.workers))
    log = interleaved(300)
    rig.send(topic, log[: len(log) // 2])
    with rig.store() as store:
        eventually(lambda: folded(store))
        first.kill()
    rig.send(topic, log[len(log) // 2 :])
    assert_same_as_embedded(rig, log, memory)
    assert second.poll() is None


def test_sigterm_drains_and_a_restart_folds_nothing_twice(rig, memory):
    worker, log = rig.start_worker(), interleaved(200)
    rig.send("events", log)
    with rig.store() as store:
        eventually(lambda: folded(store))
        worker.send_signal(signal.SIGTERM)
        assert worker.wait(30) == 0
        assert store.pending_outbox([f"{rig.prefix}.events:{each}" for each in range(PARTITIONS)]) == ([], [])
    rig.send("events", log[:100])
    rig.start_worker()
    assert_same_as_embedded(rig, log, memory)
    sent = [each.value for each in rig.records("intents")]
    assert len(sent) == len(set(sent))


def test_a_worker_waits_out_the_death_of_each_server(rig, memory):
    worker, log = rig.start_worker(), interleaved(150)
    rig.send("events", log[:600])
    for server in rig.servers:
        server.kill()
    rig.servers.start()
    rig.send("events", log[600:])
    with rig.store() as store:
        eventually(lambda: folded(store) == len(log), 120)
    assert_same_as_embedded(rig, log, memory)
    assert len(worker.log.read_text().splitlines()) < 30


def test_sasl_and_tls_work_and_no_password_is_logged(rig):
    rig.env |= rig.servers.secured_kafka_env
    worker = rig.start_worker("--verbose")
    with rig.memory() as memory:
        memory.publish(chat("ada", "I need to descale the kettle"))
    (record, *_) = eventually(lambda: rig.records("intents"))
    assert json.loads(record.value)["node"]["title"] == "Descale the kettle"
    for name in ("NUCLEATE_KAFKA_PASSWORD", "NUCLEATE_NEO4J_PASSWORD"):
        assert rig.env[name] not in worker.log.read_text()


def test_publishing_with_no_worker_says_so_and_loses_nothing(rig):
    with rig.memory(wait_seconds=0.3) as memory:
        with pytest.raises(NucleateError, match="safe in Kafka"):
            memory.publish(chat("ada", "I need to descale the kettle"))
        rig.start_worker()
        assert eventually(lambda: memory.intents("ada"))[0].title == "Descale the kettle"


def test_a_worker_stops_rather_than_skip_or_reorder(rig):
    topic, worker = f"{rig.prefix}.events", rig.start_worker()
    worker.terminate()
    worker.wait()
    (written,) = rig.send("events", [chat("ada", "never read")])
    gone = {TopicPartition(topic, written.partition): RecordsToDelete(written.offset + 1)}
    rig.administer(lambda admin: admin.delete_records(gone))
    worker = rig.start_worker(wait=False)
    assert worker.wait(60) == 1
    assert "retention deleted unread records" in worker.log.read_text()

    rig.administer(lambda admin: admin.create_partitions({topic: NewPartitions(PARTITIONS + 1)}))
    worker = rig.start_worker(wait=False)
    assert worker.wait(60) == 1
    assert f"had {PARTITIONS} partitions" in worker.log.read_text()
