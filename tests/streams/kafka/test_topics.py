"""The pipeline as an outside producer and consumer see it."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

from aiokafka import AIOKafkaProducer

from nucleate.schemas import Snapshot
from tests.commands import eventually
from tests.logs import as_json, chat, mixed_log
from tests.streams.kafka.rig import PARTITIONS, cypher

EXAMPLES = Path(__file__).parents[3] / "examples"


def event_ids(memory, space):
    return [node["event_id"] for node in memory.export(space)["nodes"] if node["type"] == "event"]


def test_bad_records_between_good_ones_go_to_the_rejects_topic(shared_rig, space):
    bad = [
        (b'{"type": "chat",', "not_json"),
        (b"caf\xe9", "not_unicode"),
        (None, "empty"),
        (b'{"type": "telegram", "space": "x"}', "invalid"),
        (b'{"type": "chat", "text": "whose?"}', "invalid"),
        (b'{"type": "activity", "space": "x", "text": "", "data": NaN}', "not_json"),
        (rb'{"type": "chat", "space": "x", "text": "buy twine \ud83e"}', "not_unicode"),
        (chat(space, "other content", id="first"), "conflict"),
    ]
    records = [
        chat(space, "good", id="first"),
        *(record for record, _ in bad),
        chat(space, "good", id="last"),
    ]
    written = shared_rig.send("events", records, key=space.encode())
    eventually(lambda: len(shared_rig.records("rejects")) == len(bad))
    rejects = {each["origin"]: each for each in (json.loads(r.value) for r in shared_rig.records("rejects"))}
    for place, (_, code) in zip(written[1:], bad, strict=False):
        reject = rejects[f"{place.topic}:{place.partition}:{place.offset}"]
        assert (reject["code"], bool(reject["reason"])) == (code, True)
    with shared_rig.memory() as memory:
        eventually(lambda: event_ids(memory, space) == ["first", "last"])


def test_chat_calendar_and_misplaced_records_reach_their_space(shared_rig, space):
    shared_rig.send("chat", [chat(space, "hello", id="chat")], timestamp_ms=1_790_000_000_123)
    shared_rig.send("calendar", [{"type": "calendar", "space": space, "id": "entry", "uid": "u"}])
    for partition in range(PARTITIONS):
        shared_rig.send("events", [chat(space, "stray", id=f"p{partition}")], partition=partition)
    with shared_rig.memory() as memory:
        eventually(lambda: len(event_ids(memory, space)) == 2 + PARTITIONS)
        (forwarded,) = [node for node in memory.export(space)["nodes"] if node.get("event_id") == "chat"]
    assert forwarded["at"] == "2026-09-21T14:13:20.123000Z"


def test_signals_snapshot_and_graph_are_where_the_docs_say(shared_rig, space, memory):
    log = mixed_log(space)
    signals = memory.publish(log).signals
    shared_rig.send("chat", log)
    key = f"{shared_rig.prefix}:snapshot:{space}"
    eventually(lambda: shared_rig.redis.hget(key, "position") == b"%d" % len(log))
    assert Snapshot.model_validate_json(shared_rig.redis.hget(key, "body")) == memory.context(space)
    for topic in ("intents", "insights"):
        sent = [each.value.decode() for each in shared_rig.records(topic) if each.key == space.encode()]
        ours = [each for each in signals if each.type.startswith("intent.") == (topic == "intents")]
        assert sent == [signal.model_dump_json() for signal in ours]
    query = "MATCH (:Event)-[:GROUNDS]->(i:Intent {space: $space}) RETURN DISTINCT i.id"
    found = {row[0] for row in cypher(shared_rig.servers, query, space=space).records}
    assert found == {intent.id for intent in memory.intents(space, status="all")}


def test_context_is_read_from_the_store_after_redis_is_flushed(shared_rig, space):
    with shared_rig.memory() as memory:
        memory.publish(mixed_log(space, 30))
        before = memory.context(space)
        shared_rig.redis.flushall()
        assert memory.context(space) == before


def test_aborted_transactions_are_not_folded(shared_rig, space):
    async def produce():
        async with AIOKafkaProducer(bootstrap_servers=shared_rig.broker, transactional_id=space) as producer:
            for name in ("kept", "aborted", "kept too"):
                await producer.begin_transaction()
                value = as_json(chat(space, "hello", id=name)).encode()
                await producer.send_and_wait(f"{shared_rig.prefix}.events", value, space.encode())
                await (producer.abort_transaction if name == "aborted" else producer.commit_transaction)()

    asyncio.run(produce())
    with shared_rig.memory() as memory:
        eventually(lambda: event_ids(memory, space) == ["kept", "kept too"])


def test_the_examples_talk_to_each_other_without_importing_nucleate(shared_rig, space):
    env = os.environ | shared_rig.env
    assert not any("import nucleate" in path.read_text() for path in EXAMPLES.glob("*.py"))
    subprocess.run(
        [sys.executable, EXAMPLES / "producer.py", space, "I must water the ferns"], env=env, check=True
    )
    with subprocess.Popen(
        [sys.executable, EXAMPLES / "consumer.py"], env=env, stdout=subprocess.PIPE
    ) as reader:
        try:
            lines = (line for line in map(bytes.decode, reader.stdout) if line.startswith(space))
            assert "intent.crystallized: Water the ferns" in next(lines)
            with shared_rig.memory() as memory:
                memory.forget(space, memory.intents(space)[0].evidence)
            assert any("intent.retracted: i-" in line for line in lines)
        finally:
            reader.kill()
