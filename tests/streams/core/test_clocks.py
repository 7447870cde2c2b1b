"""A producer's wrong clock does not move a space's."""

from datetime import UTC, datetime, timedelta

import pytest

from nucleate import Memory
from nucleate.schemas import Chat
from nucleate.streams.core import processor
from nucleate.streams.kafka import kafka_log
from nucleate.streams.kafka.routing import KafkaRecord, Router
from tests.logs import chat

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
FAR = datetime(2062, 1, 1, tzinfo=UTC)
BEANS = "remind me in 5 hours to water the beans"


def now():
    return datetime.now(UTC)


def nudged(receipt):
    return [each.node.title for each in receipt.signals if each.nudge]


def tick(space, at):
    return {"type": "tick", "space": space, "at": at}


def codes(receipt):
    return [each.code for each in receipt.rejected]


def test_a_stamp_that_runs_ahead_fires_nothing_and_is_read_as_of_its_arrival(either, space):
    start = now()
    either.publish(chat(space, BEANS))
    assert (
        nudged(either.publish(chat(space, "remind me in 2 hours to call the vet", at=start + 9 * HOUR))) == []
    )
    assert nudged(either.advance(space)) == []
    assert either.context(space).as_of <= now()
    assert nudged(either.advance(space, start + 2 * HOUR + MINUTE)) == ["Call the vet"]
    assert nudged(either.advance(space, start + 5 * HOUR + MINUTE)) == ["Water the beans"]


def test_a_stamp_that_runs_ahead_expires_nothing(memory):
    memory.publish(chat("ada", "I need to descale the kettle", at=now() - 30 * DAY + HOUR))
    memory.publish(chat("ada", "lovely weather", at=now() + 20 * HOUR))
    assert [each.status for each in memory.intents("ada")] == ["open"]


def test_messages_from_one_fast_clock_still_answer_each_other(memory):
    ahead = now() + 13 * HOUR
    memory.publish(chat("ada", "can you order more flour?", at=ahead, speaker="Tom", role="other"))
    assert len(memory.intents("ada")) == 1
    memory.publish(chat("ada", "no, sorry, I can't", at=ahead + MINUTE))
    assert memory.intents("ada") == []


def test_a_tick_from_decades_ahead_is_refused_and_advance_goes_there(either, space):
    either.publish(chat(space, "I need to descale the kettle"))
    assert codes(either.publish(tick(space, FAR))) == ["wrong_clock"]
    assert len(either.intents(space)) == 1
    assert "intent.expired" in [each.type for each in either.advance(space, FAR).signals]
    either.rebuild(space)
    assert either.context(space).as_of == FAR


def test_a_published_tick_simulates_only_while_no_process_runs_the_timers(tmp_path):
    with Memory(tmp_path) as memory, Memory(tmp_path) as server:
        memory.publish([chat("ada", BEANS), chat("bob", BEANS)])
        assert nudged(memory.publish(tick("ada", now() + 6 * HOUR))) == ["Water the beans"]
        server._backend.wake()
        assert codes(memory.publish(tick("bob", now() + 6 * HOUR))) == ["wrong_clock"]
        assert nudged(memory.advance("bob", now() + 6 * HOUR)) == ["Water the beans"]


def test_a_cluster_refuses_a_future_tick_even_in_a_record_from_that_future(shared_rig, space, monkeypatch):
    ahead, produce = now() + 30 * MINUTE, kafka_log.OutgoingRecord
    with shared_rig.memory() as memory:
        memory.publish(chat(space, "remind me in 20 minutes to water the beans"))
        assert codes(memory.publish(tick(space, ahead))) == ["wrong_clock"]
        monkeypatch.setattr(
            kafka_log, "OutgoingRecord", lambda *fields: produce(*fields[:4], fields[4] + 1_800_000)
        )
        assert codes(memory.publish(tick(space, ahead))) == ["wrong_clock"]
        assert nudged(memory.advance(space)) == []


def test_a_kafka_record_cannot_arrive_in_the_future():
    value = Chat(space="ada", text="hi").canonical().encode()
    logged = Router("events", 1).route(KafkaRecord("events:0", 0, int(FAR.timestamp() * 1000), value, ()))
    assert logged.at == logged.received <= now()


def test_rebuild_mends_a_space_that_holds_a_tick_from_a_wrong_clock(memory, monkeypatch):
    memory.publish(chat("ada", BEANS))
    with monkeypatch.context() as unchecked:
        unchecked.setattr(processor, "check_event", lambda *_: None)
        unchecked.setattr("nucleate.graph.core.step.trusted_time", lambda logged, *_: logged.at)
        memory.publish([tick("ada", FAR), chat("ada", "lovely weather", at=FAR)])
    assert memory.intents("ada") == []
    memory.rebuild("ada")
    assert memory.context("ada").as_of <= now()
    assert codes(memory.publish(chat("ada", "hello", at=FAR))) == ["wrong_clock"]
    assert nudged(memory.advance("ada", now() + 5 * HOUR)) == ["Water the beans"]


def test_forgetting_a_tick_undoes_it(memory):
    memory.publish(chat("ada", BEANS))
    memory.forget("ada", memory.advance("ada", FAR).accepted)
    assert nudged(memory.advance("ada", now() + 5 * HOUR)) == ["Water the beans"]


@pytest.mark.parametrize("at", [None, FAR - HOUR, FAR + HOUR])
def test_a_reminder_stated_after_an_advance_comes_at_its_own_time(memory, at):
    memory.advance("ada", FAR)
    assert nudged(memory.publish(chat("ada", BEANS, at=at))) == []
    said = at or now()
    assert nudged(memory.advance("ada", said + 5 * HOUR - 2 * MINUTE)) == []
    assert nudged(memory.advance("ada", said + 5 * HOUR + MINUTE)) == ["Water the beans"]
