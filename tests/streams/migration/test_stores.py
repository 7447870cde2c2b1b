"""A store of the first release keeps its intents, junk included, through every refold."""

import json
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest

from nucleate import Memory, NucleateError, Settings, maintenance, wiring
from nucleate.doctor import examine
from tests.commands import nucleate
from tests.forking import run_forked
from tests.logs import chat
from tests.streams.migration import released
from tests.streams.migration.released import ENDED, INTENTS, intents

KILLED = """
import os, signal, sqlite3
from nucleate import Memory
from nucleate.streams.migration import spaces

spaces.SLICE_ROWS, connect, seen = 5, sqlite3.connect, []

def trace(sql):
    seen.extend([sql] * ({statement!r} in sql))
    if len(seen) == {count}:
        os.kill(os.getpid(), signal.SIGKILL)

def traced(*arguments, **options):
    (connection := connect(*arguments, **options)).set_trace_callback(trace)
    return connection

sqlite3.connect = traced
Memory({folder!r}).rebuild("ada")
"""


@pytest.fixture
def old(tmp_path, reader):
    with released.opened(tmp_path / "old") as memory:
        yield memory
    assert reader.texts == []


def without(*names):
    return {name: intent for name, intent in INTENTS.items() if name not in names}


def stored_format(folder):
    with closing(sqlite3.connect(folder / wiring.STORE_FILE)) as file:
        return file.execute("PRAGMA user_version").fetchone()[0]


def test_the_release_raised_junk_and_missed_to_dos():
    assert INTENTS["junk"]["title"] == "Tell me all my reminders"
    assert {"missed", "alarm"}.isdisjoint(INTENTS)


@pytest.mark.parametrize("name", ["plain", "encrypted"])
def test_its_intents_are_there_and_a_rebuild_changes_none(tmp_path, reader, name):
    def timeless(listed):
        return {key: (each["id"], each["title"], each["status"], each["due"]) for key, each in listed.items()}

    with released.opened(tmp_path, name) as memory:
        # The two stores were written a few milliseconds apart.
        assert timeless(before := intents(memory)) == timeless(INTENTS)
        assert [each.type for each in memory.rebuild("ada").signals] == ["space.refolded"]
        assert intents(memory) == before
        assert memory.spaces()[0].reader == 0
    assert reader.texts == []
    assert stored_format(tmp_path) == 2


def test_forgetting_something_else_changes_none(old):
    old.forget("ada", ["weather", "missed", "alarm"])
    assert intents(old) == INTENTS


def test_a_rebuild_moves_no_nudge_and_repeats_none(old, tmp_path):
    def nudges(memory):
        ticks = (memory.advance("ada", ENDED + timedelta(hours=hours)) for hours in range(1, 72, 7))
        return [(each.at, each.nudge.text) for tick in ticks for each in tick.signals if each.nudge]

    old.rebuild("ada")
    with released.opened(tmp_path / "not rebuilt") as other:
        assert nudges(old) == (expected := nudges(other))
    assert "Reminder: Call the vet." in [text for _, text in expected]


def test_a_retention_sweep_spares_the_open_reminders(old):
    old.configure("ada", keep_days=7)
    kept = intents(old)
    del kept["tax"]  # A calendar's to-do is no message.
    assert set(kept) == {
        name
        for name, each in INTENTS.items()
        if each["status"] in ("open", "in_progress", "snoozed") and (each["due"] or each["snoozed_until"])
    }
    assert kept == {name: INTENTS[name] for name in kept}


@pytest.mark.parametrize(
    ("forgotten", "name", "field", "value"),
    [
        ("gate-done", "gate", "closed_by", None),
        ("ladder-later", "ladder", "due", "2025-06-06T23:59:00+01:00"),
        ("kettle-later", "kettle", "due", "2025-08-05T23:59:00+01:00"),
        ("vet-reply", "vet", "status", "open"),
        ("two-snoozed", "two", "status", "open"),
        ("corrected", "van", "status", "open"),
        ("renamed", "piano", "title", "Tune the piano"),
        ("dentist", "form", "due", None),
    ],
)
def test_forgetting_what_changed_an_intent_undoes_that_change(old, forgotten, name, field, value):
    old.forget("ada", forgotten)
    left = intents(old)
    assert left.pop(name)[field] == value != INTENTS[name][field]
    assert left == without(name)


@pytest.mark.parametrize(
    ("forgotten", "word", "count"),
    [
        ("passport", "the passport", -1),
        ("boots-small", "zqxboots", 0),
        ("knee-1", "zqxleft", 0),
        ("renamed", "zqxtuner", 0),
        ("budget", "quarterly", -1),
    ],
)
def test_a_forgotten_message_leaves_no_word_in_what_is_recorded(old, tmp_path, forgotten, word, count):
    old.forget("ada", forgotten)
    assert len(intents(old)) == len(INTENTS) + count
    assert [path.name for path in (tmp_path / "old").iterdir() if word.encode() in path.read_bytes()] == []


def test_a_password_that_the_release_put_in_a_title_is_masked(old):
    assert intents(old)["wifi"]["title"] == "Change the wifi password to ***"
    assert "hunter2x9" not in json.dumps(
        [each for each in old.export("ada")["nodes"] if each["type"] != "event"]
    )


def test_a_copy_made_before_any_write_has_the_intents_too(tmp_path, reader):
    settings, restored = released.settings_for(tmp_path / "old"), Settings(data=tmp_path / "new")
    maintenance.back_up(settings, tmp_path / "backup")
    maintenance.restore(restored, tmp_path / "backup")
    with Memory(settings=settings) as old, Memory(settings=restored) as new:
        old.save("ada", tmp_path / "saved")
        new.restore(tmp_path / "saved", space="copy")
        assert intents(new) == intents(new, "copy") == INTENTS
    assert reader.texts == []


def test_new_messages_are_read_beside_the_old(tmp_path, reader):
    with released.opened(tmp_path) as memory:
        memory.publish(chat("ada", "hello", at=ENDED))
        memory.rebuild("ada")
        assert intents(memory) == INTENTS
    assert reader.texts == ["hello"]


def test_neither_the_doctor_nor_a_wrong_key_upgrades_it(tmp_path):
    settings = released.settings_for(tmp_path, "encrypted")
    (finding,) = (each for each in examine(lambda: settings, 5) if each.check == "reader")
    assert (finding.status, "--reread" in finding.mend) == ("warn", True)
    with pytest.raises(NucleateError, match="Nothing was changed"):
        Memory(tmp_path, settings=Settings(encryption_key="not the key of this store"))
    assert stored_format(tmp_path) == 1


@pytest.mark.parametrize(
    ("statement", "count"),
    [
        ("ALTER TABLE", 2),
        ("REPLACE INTO events", 8),
        ("COMMIT", 3),
        ("DELETE FROM nodes", 3),
        ("INTO nodes", 3),
    ],
)
def test_a_kill_at_any_point_loses_nothing(tmp_path, reader, statement, count):
    settings = released.settings_for(tmp_path)
    script = KILLED.format(statement=statement, count=count, folder=str(tmp_path))
    assert run_forked(["-c", script], {"NUCLEATE_CONFIG": "/dev/null"}).returncode == -signal.SIGKILL
    with Memory(settings=settings) as memory:
        memory.rebuild("ada")
        assert intents(memory) == INTENTS
    assert reader.texts == []


def test_several_processes_may_open_it_at_once(tmp_path):
    settings = released.settings_for(tmp_path)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: nucleate("rebuild", "--space", "ada", "--data", tmp_path), range(3)))
    with Memory(settings=settings) as memory:
        assert intents(memory) == INTENTS
