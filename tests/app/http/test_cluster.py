import socket
from itertools import islice

import pytest

from nucleate.graph.store.errors import StoreUnavailableError
from nucleate.graph.store.neo4j import Neo4jStore
from tests.app.http.serving import said, serving
from tests.commands import eventually


def settings_of(rig):
    return {name.removeprefix("NUCLEATE_").lower(): value for name, value in rig.env.items()}


@pytest.fixture(scope="module")
def clustered(shared_rig):
    with serving(**settings_of(shared_rig)) as site:
        yield site


def test_the_next_read_sees_a_publish_and_a_forget(clustered, space):
    client = clustered.client
    assert clustered.http.get("/readyz").json() == {"kafka": "up", "neo4j": "up", "redis": "up"}
    for number in range(1, 4):
        client.publish(said(space, id=f"e{number}"))
        assert client.context(space).position == number
    client.forget(space, ["e1", "e2", "e3"])
    assert "kettle" not in client.context(space).to_prompt()


def test_an_id_sent_over_http_and_to_the_topic_is_folded_once(clustered, shared_rig, space):
    client, kettle = clustered.client, said(space, id="e1")
    shared_rig.send("events", [kettle])
    sent = [kettle, kettle | {"text": "Something else"}, said(space, "I need to buy milk", id="e2")]
    assert client.send(sent) == ["e1", "e1", "e2"]
    assert [signal.cause for signal in islice(client.follow(space, after=0), 2)] == ["e1", "e2"]
    assert [reject.code for reject in client.rejects(space, "e1")] == ["conflict"]
    assert len(client.browse(space, "events")) == 2


def test_context_outlasts_the_loss_of_either_redis_or_neo4j(clustered, shared_rig, space, monkeypatch):
    def down(*_, **__):
        raise StoreUnavailableError("Neo4j does not answer.")

    client, key = clustered.client, f"{shared_rig.prefix}:snapshot:{space}"
    client.send(said(space))
    eventually(lambda: shared_rig.redis.exists(key))
    with monkeypatch.context() as patch:
        for query in ("metas", "fact", "nodes"):
            patch.setattr(Neo4jStore, query, down)
        snapshot = client.context(space)
        assert clustered.http.get("/v1/intents", params={"space": space}).status_code == 503
    shared_rig.redis.delete(key)
    clustered.service.contexts._cached.drop()
    assert snapshot.immediate
    assert client.context(space) == snapshot


def test_without_a_worker_send_succeeds_and_publish_says_why_not(shared_rig, space):
    unread = {"topic_prefix": f"{shared_rig.prefix}-unread", "wait_seconds": 0.5}
    with serving(**settings_of(shared_rig) | unread) as site:
        assert site.http.post("/v1/send", json=said(space)).status_code == 202
        answer = site.http.post("/v1/publish", json=said(space))
    assert (answer.status_code, "No worker" in answer.text) == (503, True)


def test_with_kafka_and_redis_away_writes_are_a_503_and_context_still_reads(clustered, shared_rig, space):
    clustered.client.publish(said(space))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        away = f"127.0.0.1:{deaf.getsockname()[1]}"
        with serving(**settings_of(shared_rig) | {"kafka": away, "redis": f"redis://{away}"}) as site:
            answer = site.http.post("/v1/send", json=said(space))
            assert (answer.status_code, answer.headers["retry-after"]) == (503, "2")
            assert site.http.get("/readyz").json()["detail"] == "No answer from kafka, redis."
            assert site.client.context(space).immediate
