"""Losing Neo4j's data under load, losing records to retention, and outgrowing the partitions."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from threading import Event
from unittest.mock import patch

import pytest
from aiokafka import TopicPartition
from aiokafka.admin import NewPartitions, NewTopic, RecordsToDelete

from nucleate import Memory, NucleateError
from nucleate.graph.store.neo4j import Neo4jStore
from nucleate.service import keys
from nucleate.streams.backup.loading import replayed_through
from nucleate.streams.kafka.routing import home_partition
from tests.commands import eventually
from tests.in_process import run
from tests.logs import chat, mixed_log
from tests.streams.kafka import support_topic
from tests.streams.kafka.rig import PARTITIONS, wipe
from tests.streams.kafka.test_sources import failures

SPACES = [f"space {number}" for number in range(8)]
TURNS, TURN_SECONDS = 200, 0.5
KETTLE = "remind me in 10 minutes to descale the kettle"


def signals_out(rig):
    return [json.loads(each.value) for topic in ("intents", "insights") for each in rig.records(topic)]


def event_ids(memory, space):
    return [node["event_id"] for node in memory.export(space)["nodes"] if node["type"] == "event"]


def stop(worker):
    worker.terminate()
    worker.wait()


def fold_without_a_worker(rig, events):
    with rig.memory() as cluster:
        cluster.send(events)
    assert run("restore", "--without-backup", env=rig.env)["folded"] == len(events)


def load(rig, stopping):
    """Events for every space until it is stopped, half of the spaces by way of the chat topic."""
    logs, sent = [mixed_log(space, TURNS, seed) for seed, space in enumerate(SPACES)], []
    # A tick of years ago would make stale nudges beside the one that the test counts.
    for turn in zip(*([each for each in log if each["type"] != "tick"] for log in logs), strict=False):
        rig.send("events", turn[:4])
        rig.send("chat", turn[4:])
        sent += turn
        if stopping.wait(TURN_SECONDS):
            break
    return sent


def remind(rig, space, hours_ago):
    """A reminder, and the tick that makes it due, as they arrived back then."""
    then = datetime.now(UTC) - timedelta(hours=hours_ago)
    tick = {"type": "tick", "space": space}
    for event, at in ((chat(space, KETTLE), then - timedelta(minutes=11)), (tick, then)):
        rig.send("events", [event], timestamp_ms=round(at.timestamp() * 1000))


def back_up_during_an_erasure(rig, cluster, path):
    """The space is then ahead of the backup's cursors, and its erased event lies between the two."""
    all_cursors = Neo4jStore.all_cursors

    def then_erase(store):
        cursors = all_cursors(store)
        cluster.publish([chat("ahead", "the zqxfig", id="gone"), {"type": "erase", "space": "ahead"}])
        return cursors

    with patch.object(Neo4jStore, "all_cursors", then_erase):
        run("backup", path, env=rig.env)


def test_neo4j_is_destroyed_under_load_and_a_backup_and_kafka_bring_all_of_it_back(rig, memory, tmp_path):
    worker, stopping, backup = rig.start_worker(), Event(), tmp_path / "backup"
    with ThreadPoolExecutor(1) as pool:
        loading = pool.submit(load, rig, stopping)
        try:
            with rig.memory() as cluster, rig.store() as store:
                key, _ = keys.create(store, "ci", "read", None)
                cluster.publish(
                    [chat(name, "oil the zqxplum", id="secret") for name in ("forgets", "erases")]
                )
                eventually(lambda: len(cluster.spaces()) == len(SPACES) + 2)
                back_up_during_an_erasure(rig, cluster, backup)
                rig.send("chat", [chat("erases", "and the zqxpear", id="forwarded")])
                eventually(lambda: "forwarded" in event_ids(cluster, "erases"))
                cluster.forget("forgets", "secret")
                cluster.erase("erases")
                remind(rig, "nudged before", 0)
                eventually(
                    lambda: any(
                        each["space"] == "nudged before" and each["nudge"] for each in signals_out(rig)
                    )
                )
            with pytest.raises(NucleateError, match="Stop the workers"):
                run("restore", backup, env=rig.env | {"NUCLEATE_FAILOVER_SECONDS": "1"})
            rig.servers.neo4j.destroy()
            rig.servers.neo4j.start()
            assert worker.wait(60) == 1
            assert "no longer holds the store" in worker.log.read_text()
            refusing = rig.start_worker(wait=False)
            assert refusing.wait(60) == 1
            assert "its data is lost" in refusing.log.read_text()
            remind(rig, "too late", 30)
            remind(rig, "in time", 0)
            restored = run("restore", backup, env=rig.env)
            rig.start_worker()
        finally:
            stopping.set()
    memory.publish(loading.result())
    assert (restored["muted"], restored["gaps"]) == (0, [])
    with rig.memory() as cluster, rig.store() as store:
        for space in SPACES:
            eventually(lambda: event_ids(cluster, space) == event_ids(memory, space))  # noqa: B023
            assert (cluster.export(space), cluster.signals(space)) == (
                memory.export(space),
                memory.signals(space),
            )
        assert "zqxp" not in json.dumps(list(map(cluster.export, ("forgets", "erases", "ahead"))))
        assert keys.listed(store) == [key]
        assert replayed_through(store, "nudged before") == cluster.signals("nudged before")[-1].seq
        numbered = [(each.name, seq + 1) for each in store.metas() for seq in range(each.seq)]
    out = eventually(lambda: len(found := signals_out(rig)) >= len(numbered) and found)
    assert sorted((each["space"], each["seq"]) for each in out) == sorted(numbered)
    nudges = [each for each in out if each["nudge"] and each["space"] not in SPACES]
    late = sorted((each["space"], each["nudge"]["late"]) for each in nudges)
    assert late == [("in time", False), ("nudged before", False), ("too late", True)]


def test_cursor_reset_gets_past_lost_retention_and_a_restore_names_the_same_gap(rig, tmp_path):
    fold_without_a_worker(rig, [chat("ada", "I need to oil the gate", id="read")])
    with rig.memory() as cluster:
        run("backup", tmp_path / "backup", env=rig.env)
        *_, kept = rig.send("events", [chat("ada", "hello", id=name) for name in ("a", "b", "kept")])
        gone = {TopicPartition(kept.topic, kept.partition): RecordsToDelete(kept.offset)}
        rig.administer(lambda admin: admin.delete_records(gone))
        gap = {"partition": f"{kept.topic}:{kept.partition}", "cursor": 1, "oldest": 3, "skipped": 2}
        assert (
            run("cursor", "reset", "--dry-run", env=rig.env) == run("cursor", "reset", env=rig.env) == [gap]
        )
        assert run("cursor", "reset", env=rig.env) == []
        assert {"partition": gap["partition"], "cursor": 3, "oldest": 3, "end": 4} in run(
            "cursor", "list", env=rig.env
        )
        worker = rig.start_worker()
        eventually(lambda: event_ids(cluster, "ada") == ["read", "kept"])
        stop(worker)
        seq = cluster.spaces()[0].signals

    for source, left in ((tmp_path / "backup", ["read", "kept"]), ("--without-backup", ["kept"])):
        wipe(rig.servers)
        with pytest.raises(NucleateError, match="to 2 are lost"):
            run("restore", source, env=rig.env)
        assert run("restore", source, "--accept-gaps", env=rig.env)["sent"] == 0
        with rig.memory() as cluster:
            assert (event_ids(cluster, "ada"), cluster.spaces()[0].signals) == (left, seq)


def test_a_backup_moves_between_the_modes(rig, memory, tmp_path):
    memory.publish(mixed_log("ada", 40))
    run("backup", tmp_path / "first", "--data", tmp_path / "memory")
    assert run("restore", tmp_path / "first", env=rig.env)["sent"] == 0
    run("backup", tmp_path / "second", env=rig.env)
    run("restore", tmp_path / "second", "--data", tmp_path / "again")
    with Memory(tmp_path / "again") as again:
        assert (again.export("ada"), again.signals("ada")) == (memory.export("ada"), memory.signals("ada"))


def test_a_source_can_be_read_again_and_doctor_sees_a_lost_store(rig, tmp_path):
    topic = f"{rig.prefix}.desk"
    rig.administer(lambda admin: admin.create_topics([NewTopic(topic, 1, 1)]))
    (tmp_path / "nucleate.toml").write_text(support_topic.source(topic))
    rig.env["NUCLEATE_CONFIG"] = str(tmp_path / "nucleate.toml")
    rig.send("desk", [support_topic.record("I need to return the router")])
    assert run("restore", "--without-backup", env=rig.env)["folded"] == 1
    assert run("cursor", "reset", "--source", topic, env=rig.env)["offsets"] == 1
    assert {"partition": f"{topic}:0", "cursor": 0, "oldest": 0, "end": 1} in run(
        "cursor", "list", env=rig.env
    )
    assert "progress" not in failures(rig)
    wipe(rig.servers)
    assert "progress" in failures(rig)


@pytest.mark.parametrize("by_hand", [False, True])
def test_more_partitions_keep_each_spaces_order(rig, memory, tmp_path, by_hand):
    topic, more = f"{rig.prefix}.events", 7
    assert any(
        home_partition(topic, PARTITIONS, each) != home_partition(topic, more, each) for each in SPACES
    )
    logs = [mixed_log(space, 40, seed) for seed, space in enumerate(SPACES)]
    quarters = [[event for log in logs for event in log[at : at + 10]] for at in range(0, 40, 10)]
    fold_without_a_worker(rig, quarters[0])
    run("backup", tmp_path / "backup", env=rig.env)
    rig.send("events", quarters[1])
    if by_hand:
        rig.administer(lambda admin: admin.create_partitions({topic: NewPartitions(more)}))
        eventually(lambda: len(run("cursor", "list", env=rig.env)) == 2 * PARTITIONS + more)
    rig.send("events", quarters[2])
    assert run("partitions", more, env=rig.env)["folded"] == 2 * len(quarters[1])
    rig.send("events", quarters[3])
    if by_hand:
        wipe(rig.servers)
        run("restore", tmp_path / "backup", env=rig.env)
    rig.start_worker(wait=False)
    signals = memory.publish([event for quarter in quarters for event in quarter]).signals
    with rig.memory() as cluster:
        eventually(lambda: cluster.spaces() == memory.spaces())
        for space in SPACES:
            assert cluster.export(space) == memory.export(space)
            key = f"{rig.prefix}:snapshot:{space}"
            eventually(lambda: rig.redis.hget(key, "position") == b"40")  # noqa: B023
    # Faust's assignment and its seek each begin a claim, and each claim sends the outbox: repeats are exact.
    eventually(lambda: len(set(map(json.dumps, signals_out(rig)))) == len(signals))
    assert {(each["space"], each["seq"]) for each in signals_out(rig)} == {(s.space, s.seq) for s in signals}
