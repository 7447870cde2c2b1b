"""Forgetting and erasing, in both modes."""

import secrets
from datetime import date, timedelta

import pytest

from tests.commands import eventually, nucleate, nucleate_json
from tests.logs import START, chat, mixed_log, write_log
from tests.traces import in_cluster, in_folder


@pytest.fixture
def traces(mode, request):
    if "NUCLEATE_DATA" in mode:
        return lambda word: in_folder(mode["NUCLEATE_DATA"], word)
    return lambda word: in_cluster(request.getfixturevalue("shared_rig"), word)


@pytest.fixture
def secret():
    """A word of its own for each test, since they share a cluster."""
    return "zqxplum" + "".join(secrets.choice("bcdfghjk") for _ in range(6))


@pytest.fixture
def said(space):
    def event(number, text, **fields):
        return chat(space, text, id=f"m{number}", at=START + timedelta(hours=number)) | fields

    return event


def kept(memory, space):
    return [node["event_id"] for node in memory.export(space)["nodes"] if node["type"] == "event"]


def types(receipt):
    return [signal.type for signal in receipt.signals]


def test_a_forgotten_word_is_in_no_store_and_does_not_come_back(either, space, said, secret, traces):
    label = said(1, f"The greenhouse label reads {secret}")
    either.publish([label, said(2, "The greenhouse needs paint"), label | {"text": f"{secret} again"}])
    assert traces(secret)
    assert types(either.forget(space, "m1"))[-1] == "space.refolded"
    assert traces(secret) == []
    either.rebuild(space)
    assert either.publish([label, label | {"text": f"Still {secret}"}]).repeated == ["m1", "m1"]
    assert traces(secret) == []
    assert kept(either, space) == ["m2"]
    assert "paint" in either.context(space).to_prompt()


def test_a_space_folds_as_if_it_never_had_the_events(either, memory, space):
    log = [event for event in mixed_log(space) if event["type"] != "tick"]
    gone = [event["id"] for event in log[::4] if event["type"] != "calendar"]
    signals = either.publish(log).signals + either.forget(space, gone).signals
    memory.publish([event for event in log if event["id"] not in gone])
    assert either.export(space) == memory.export(space)
    assert [each.events for each in either.spaces() if each.name == space] == [len(log) - len(gone)]
    assert [each.seq for each in either.signals(space)] == list(range(1, len(signals) + 1))

    heard = {each.node.id: each for each in signals if each.type.startswith("intent.")}
    assert {key: each.node.status for key, each in heard.items() if each.type != "intent.retracted"} == {
        intent.id: intent.status for intent in either.intents(space, status="all")
    }


def test_an_intent_is_retracted_with_all_that_was_said_of_it(either, space, said, secret, traces):
    either.publish([said(1, f"I need to return the {secret} ladder"), said(2, "remind me to pay the rent")])
    ladder, rent = either.intents(space)
    either.feedback(space, ladder.id, "modify", title=f"Bring back {secret}")
    either.start(space, rent.id)
    receipt = either.forget(space, "m1")
    assert types(receipt) == ["intent.retracted", "space.refolded"]
    assert receipt.signals[0].node.id == ladder.id
    assert [each.type for each in either.signals(space)[:4]] == [
        "signal.forgotten",
        "intent.crystallized",
        "signal.forgotten",
        "intent.updated",
    ]
    assert traces(secret) == []


def test_an_intent_that_is_raised_anew_is_announced(either, space, said):
    either.publish([said(1, "I need to renew the passport"), said(30, "I still need to renew the passport")])
    receipt = either.forget(space, "m1")
    assert types(receipt) == ["intent.retracted", "intent.crystallized", "space.refolded"]
    assert [receipt.signals[1].node.id] == [intent.id for intent in either.intents(space)]


@pytest.mark.parametrize("said_before", [1, 2])
def test_a_dismissed_intent_stays_dismissed(either, space, said, said_before):
    log = [said(1, "I need to renew the passport"), said(30, "I still need to renew the passport")]
    either.publish(log[:said_before])
    either.feedback(space, either.intents(space)[0].id, "dismiss")
    either.publish(log[said_before:])
    assert "intent.crystallized" not in types(either.forget(space, "m1"))
    either.rebuild(space)
    assert [intent.status for intent in either.intents(space, status="all")] == ["dismissed"]


def test_selectors_combine_and_leave_no_words_of_their_own(either, space, said, secret, traces):
    fields = [{"thread": secret}, {"thread": secret, "tags": ["x"]}, {"tags": ["x"]}, {}, {}]
    either.publish([said(24 * day, "a note", id=str(day), **own) for day, own in enumerate(fields)])
    either.forget(space, thread=secret, tag="x")
    assert kept(either, space) == ["0", "2", "3", "4"]
    either.forget(space, since=date(2019, 3, 23), until=date(2019, 3, 25))
    assert kept(either, space) == ["0", "4"]
    either.forget(space, thread=secret)
    assert "no event" in either.forget(space, thread=secret).rejected[0].reason
    assert traces(secret) == []


def test_a_forget_that_names_nothing_or_an_unknown_id_forgets_nothing(either, space, said):
    either.publish(said(1, "a note"))
    for nothing in (None, []):
        with pytest.raises(ValueError, match=r"name what to forget|at least 1"):
            either.forget(space, nothing)
    assert "no event 'm9'" in either.forget(space, ["m1", "m9"]).rejected[0].reason
    assert kept(either, space) == ["m1"]


def test_one_batch_may_send_and_forget_several_times(either, space, said, secret, traces):
    first, second = ({"type": "forget", "space": space, "events": [name]} for name in ("m1", "m2"))
    tasks = [said(1, f"I need to oil the {secret}"), said(2, f"I must call {secret} about the tax")]
    receipt = either.publish([tasks[0], first, tasks[1], second, first, said(3, "I need to pay the rent")])
    assert (len(receipt.accepted), receipt.rejected) == (6, [])
    assert [intent.evidence for intent in either.intents(space)] == [["m3"]]
    assert traces(secret) == []


def test_an_id_that_is_a_digest_of_the_text_goes_too(either, space, secret, traces):
    task = chat(space, f"I need to oil the {secret}", at=START)
    (name,) = either.publish(task).accepted
    either.start(space, either.intents(space)[0].id)
    either.forget(space, name)
    assert either.publish(task).repeated == [name]
    assert traces(name[1:]) == traces(secret) == []


def test_an_import_is_forgotten_as_a_whole(either, space, said, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_log(tmp_path / "a.jsonl", [said(1, "one"), said(2, "two")])
    write_log(tmp_path / "b.jsonl", [said(2, "two"), said(3, "three")])
    assert nucleate_json("ingest", "a.jsonl", "b.jsonl")["repeated"] == 1
    nucleate("forget", "--import", tmp_path / "a.jsonl", "--space", space)
    assert kept(either, space) == ["m3"]
    either.forget(space, imported="b.jsonl")
    assert kept(either, space) == []


def test_an_erased_space_is_gone_and_can_be_used_again(either, memory, space, said, secret, traces):
    task, other = said(1, f"I need to oil the {secret}"), f"{space}-other"
    either.publish([*mixed_log(other, 30), task, task | {"text": secret}])
    untouched, (before,) = either.export(other), [each for each in either.spaces() if each.name == space]
    (erased,) = either.erase(space).signals
    assert (erased.type, erased.seq) == ("space.erased", before.signals + 1)
    assert traces(secret) == []
    assert space not in [each.name for each in either.spaces()]
    assert either.export(space) == {"nodes": [], "edges": []}
    assert either.context(space).to_prompt() == ""
    assert either.context(space).generation > before.generation
    assert either.export(other) == untouched

    assert either.publish(task).accepted == memory.publish(task).accepted
    either.rebuild(space)
    assert either.export(space) == memory.export(space)


def test_events_right_behind_an_erase_may_have_the_old_ids(either, space, said):
    old = [said(number, "old", at=START) for number in range(1200)]
    receipt = either.publish([*old, {"type": "erase", "space": space}, said(1100, "I need to pay the rent")])
    assert (receipt.repeated, receipt.rejected) == ([], [])
    assert kept(either, space) == ["m1100"]


def test_the_erase_command_asks_first(either, space, said):
    either.publish(said(1, "a note"))
    nucleate("erase", "--space", space, stdin=b"n\n", status=1)
    assert kept(either, space) == ["m1"]
    nucleate("erase", "--space", space, "--yes")
    assert kept(either, space) == []


def test_a_worker_blanks_the_snapshot_and_a_malformed_resend(shared_rig, space, said, secret):
    task = said(1, f"I need to oil the {secret}")
    shared_rig.send("events", [task])
    eventually(lambda: any(b"body" in each for each in in_cluster(shared_rig, secret)))
    forget = {"type": "forget", "space": space, "events": ["m1"]}
    shared_rig.send("events", [forget])
    eventually(lambda: not in_cluster(shared_rig, secret))
    shared_rig.send("events", [task | {"unknown": 1}])
    with shared_rig.store() as store:
        eventually(lambda: store.rejects_of(space))
    assert in_cluster(shared_rig, secret) == []
