"""Forgetting and erasing under crashes, other processes and a broker that is away."""

import asyncio
import sqlite3
from contextlib import closing
from threading import Timer
from unittest.mock import Mock

import pytest

from nucleate import Memory
from nucleate.graph.store.rows import SignalRow
from nucleate.graph.store.sqlite import SqliteStore
from nucleate.schemas import Topics
from nucleate.streams.core.processor import Processor
from nucleate.streams.erasure.purge import Purge
from nucleate.streams.kafka.relay import OutboxBatch, Relay
from tests.logs import START, chat, mixed_log
from tests.traces import in_folder

SECRET = chat("ada", "I need to oil the zqxplum", id="secret", at=START)


@pytest.mark.parametrize("slices", [0, 1, 2])
@pytest.mark.parametrize("purge", ["forget", "erase"])
def test_a_purge_that_is_cut_short_is_finished_by_the_next_reader(tmp_path, monkeypatch, purge, slices):
    refold, left = Processor.refold, iter(range(slices))
    with Memory(tmp_path) as memory, monkeypatch.context() as patch:
        memory.publish([SECRET, *mixed_log("ada", 200)])
        patch.setattr(Processor, "refold", lambda *call, **how: (next(left), refold(*call, **how))[1])
        patch.setattr("nucleate.streams.core.processor.REFOLD_EVENTS", 20)
        with pytest.raises(StopIteration):
            memory.forget("ada", "secret") if purge == "forget" else memory.erase("ada")
    with Memory(tmp_path) as memory:
        assert memory.signals("ada")[-1].type == {"forget": "space.refolded", "erase": "space.erased"}[purge]
        assert in_folder(tmp_path, "zqxplum") == []


def test_a_scrub_that_a_crash_prevented_is_still_owed(tmp_path, monkeypatch):
    with Memory(tmp_path) as memory:
        memory.publish(SECRET)
        with monkeypatch.context() as patch:
            patch.setattr(SqliteStore, "scrub", Mock())
            memory.forget("ada", "secret")
        assert in_folder(tmp_path, "zqxplum")
        memory.intents("ada")
        assert in_folder(tmp_path, "zqxplum") == []


def test_forgetting_waits_for_another_reader_of_the_file(tmp_path):
    with Memory(tmp_path) as memory, Memory(tmp_path) as other:
        other.publish(SECRET)
        with closing(sqlite3.connect(tmp_path / "nucleate.sqlite", check_same_thread=False)) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT * FROM events").fetchall()
            Timer(0.5, reader.rollback).start()
            memory.forget("ada", "secret")
            assert in_folder(tmp_path, "zqxplum") == []
        assert "zqxplum" not in other.context("ada").to_prompt()
        assert other.publish(SECRET).repeated == ["secret"]


def test_signals_that_wait_for_the_broker_are_blanked_too():
    sent = []

    async def send(records):
        sent.extend(record.value for record in records)

    async def relay_after_purges():
        relay = Relay(Mock(send=send), Topics(), Mock())
        rows = [SignalRow(space, 1, "intent.nudge", f"{space}'s words") for space in ("ada", "bob", "cy")]
        await relay.put(OutboxBatch({"ada": 1, "bob": 1, "cy": 1}, rows, []))
        relay.amend(Purge("ada", signals=[SignalRow("ada", 1, "signal.forgotten", "blank")]))
        relay.amend(Purge("bob", erases=True))
        running = asyncio.create_task(relay.run())
        await relay.emptied()
        running.cancel()

    asyncio.run(relay_after_purges())
    assert sent == [b"blank", b"cy's words"]
