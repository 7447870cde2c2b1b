"""A worker on a team's own topics, and what `doctor` and `source check` say of that cluster."""

import json

from aiokafka.admin import NewPartitions, NewTopic
from typer.testing import CliRunner

from nucleate.cli.main import app
from tests.commands import eventually
from tests.streams.kafka.rig import cypher
from tests.streams.kafka.support_topic import record, source


def texts(memory, customer):
    return [
        node["text"] for node in memory.export(f"customer-{customer}")["nodes"] if node["type"] == "event"
    ]


def run(rig, *arguments):
    return json.loads(CliRunner().invoke(app, [*arguments, "--json"], env=rig.env).stdout)


def failures(rig):
    return [
        each["check"] for each in run(rig, "doctor", "--timeout", "30")["checks"] if each["status"] == "fail"
    ]


def test_a_teams_topics_are_read_from_their_start_or_end_and_nothing_is_lost_or_doubled(
    rig, tmp_path, monkeypatch
):
    old, live = f"{rig.prefix}.old", f"{rig.prefix}.live"
    (tmp_path / "nucleate.toml").write_text(source(old) + source(live, "end"))
    monkeypatch.setenv("NUCLEATE_CONFIG", str(tmp_path / "nucleate.toml"))
    assert failures(rig) == ["sources", "workers"]
    rig.administer(lambda admin: admin.create_topics([NewTopic(old, 3, 1), NewTopic(live, 1, 1)]))
    history = ["I need to return the router", "ok", "ok", *(f"hello {number}" for number in range(50))]
    rig.send("old", [b"{", *map(record, history), record("typing", kind="presence")], partition=1)
    rig.send("live", [record("before", 8)])

    (trial,) = run(rig, "source", "check", old, "--limit", "100")
    assert [each["outcome"] for each in trial["records"]] == ["rejected", *["accepted"] * 53, "filtered"]
    assert trial["intents"]["customer-7"][0]["title"] == "Return the router"
    assert cypher(rig.servers, "MATCH (n) WHERE n.key IS NULL OR n.key <> 'format' RETURN n").records == []

    worker = rig.start_worker()
    rig.send("live", [record("after", 8)])
    with rig.memory() as memory:
        eventually(lambda: texts(memory, 7) == history and texts(memory, 8) == ["after"])
        (reject,) = eventually(lambda: rig.records("rejects"))
        assert json.loads(reject.value)["origin"] == f"{old}:1:0"
        assert failures(rig) == []

        worker.terminate()
        worker.wait()
        # As if the worker had died after forwarding the records, and before moving its cursor.
        cypher(rig.servers, "MATCH (c:Cursor {name: $partition}) SET c.offset = 1", partition=f"{old}:1")
        rig.administer(lambda admin: admin.create_partitions({live: NewPartitions(2)}))
        rig.send("old", [record("last")], partition=1)
        rig.send("live", [record("while away", 8)], partition=0)
        rig.send("live", [record("on a new partition", 9)], partition=1)
        rig.start_worker(wait=False)
        eventually(lambda: "last" in texts(memory, 7) and texts(memory, 9) and len(texts(memory, 8)) > 1)
        assert (texts(memory, 7), texts(memory, 8)) == ([*history, "last"], ["after", "while away"])
        assert len(rig.records("rejects")) == 1

    rig.workers[-1].kill()
    cypher(rig.servers, "MATCH (c:Cursor {name: $partition}) SET c.offset = 999", partition=f"{live}:0")
    assert "progress" in failures(rig)
