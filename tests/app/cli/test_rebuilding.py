"""`nucleate rebuild` over many spaces."""

from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from nucleate import Memory
from nucleate.graph.core.meta import RULES_VERSION
from nucleate.language.reader.message import READER_VERSION
from nucleate.streams.core import rebuilding
from tests.in_process import run
from tests.logs import chat

NAMES = ["ada", "bob", "cy"]


@pytest.fixture
def rebuild(memory, tmp_path):
    memory.publish(
        [chat(name, text) for name in NAMES for text in ("I must oil the gate", "call the vet today")]
    )
    return lambda *options: [each["name"] for each in run("rebuild", *options, "--data", tmp_path / "memory")]


def upgrade(monkeypatch):
    for module in ("graph.core.meta", "streams.core.unit_of_work", "streams.core.rebuilding"):
        monkeypatch.setattr(f"nucleate.{module}.RULES_VERSION", RULES_VERSION + 1)


def test_a_space_keeps_the_version_of_its_rules_until_it_is_rebuilt(memory, rebuild, monkeypatch):
    assert rebuild("--outdated") == []
    upgrade(monkeypatch)
    memory.publish([chat("ada", "hello"), chat("new", "hello")])
    memory.rebuild("bob")
    assert [each.rules - RULES_VERSION for each in memory.spaces()] == [0, 1, 0, 1]
    assert rebuild("--outdated") == ["ada", "cy"]
    monkeypatch.undo()
    memory.publish(chat("bob", "folded by an older worker"))
    assert [each.rules - RULES_VERSION for each in memory.spaces()] == [1, 0, 1, 1]


def test_a_run_that_is_cut_short_resumes_and_a_finished_one_starts_over(rebuild, monkeypatch):
    original = Memory.rebuild
    with monkeypatch.context() as patch:
        patch.setattr(
            Memory, "rebuild", lambda self, name, reread: 1 / 0 if name == "bob" else original(self, name)
        )
        with pytest.raises(ZeroDivisionError):
            rebuild("--all")
    assert rebuild("--all") == ["bob", "cy"]
    assert rebuild("--all") == NAMES


def test_it_rests_for_as_long_as_the_rate_asks(rebuild, monkeypatch):
    rests = []
    monkeypatch.setattr(rebuilding, "time", SimpleNamespace(monotonic=lambda: sum(rests), sleep=rests.append))
    rebuild("--all", "--rate", 4)
    assert rests == [0, 0.5, 0.5]


def test_feedback_and_snoozes_outlast_it(memory, rebuild):
    until = datetime.now(UTC) + timedelta(days=3)
    memory.feedback("ada", memory.intents("ada")[0].id, "snooze", until=until)
    memory.feedback("bob", memory.intents("bob")[0].id, "dismiss")
    before = [memory.intents(name, status="all") for name in NAMES]
    rebuild("--all")
    assert [memory.intents(name, status="all") for name in NAMES] == before
    assert {"snoozed", "dismissed"} <= {each.status for intents in before for each in intents}


def test_only_a_reread_brings_old_readings_up_to_date(memory, rebuild, reader, tmp_path):
    reader.version = READER_VERSION - 1
    memory.publish(chat("bob", "read by an older reader"))
    reader.version = READER_VERSION

    def doctor():
        (found,) = (
            each
            for each in run("doctor", "--data", tmp_path / "memory")["checks"]
            if each["check"] == "reader"
        )
        return found["status"], found["detail"]

    assert rebuild("--outdated") == []
    assert rebuild("--all") == NAMES
    assert doctor() == ("warn", "An older reader has read messages in 1 of 3 spaces.")
    assert rebuild("--outdated", "--reread") == ["bob"]
    assert rebuild("--outdated", "--reread") == []
    assert doctor()[0] == "ok"
