"""Each message is read once, and its Reading stays with it."""

import json
import sqlite3
from contextlib import closing

import pytest

from nucleate import Memory, NucleateError, Settings, maintenance, wiring
from nucleate.language.reader.message import READER_VERSION, read_message
from nucleate.schemas.saved_file import write_lines
from nucleate.streams.core import processor
from nucleate.streams.core.codec import event_from
from nucleate.streams.core.pages import log_of
from tests.logs import chat, mixed_log
from tests.readers import UNREADABLE

GATE = "I must oil the gate"


def readings(memory, space="ada"):
    store = memory._backend.store
    stored = map(event_from, log_of(store, *store.metas([space])))
    return {each.id: each.reading for each in stored if each.reading}


def notes(count):
    return [chat("ada", f"note {number}", id=f"n{number}") for number in range(count)]


def test_what_the_reader_made_is_stored_saved_and_restored(either, space, tmp_path):
    texts = [each["text"] for each in mixed_log(space, 40) if each["type"] == "chat"]
    texts += ["> quoted\n\n  My password is hunter2x9. I'll call 🐕 the vet…", "x " * 5000]
    either.publish([chat(space, text, id=str(number)) for number, text in enumerate(texts)])
    either.save(space, tmp_path / "saved")
    either.restore(tmp_path / "saved", space=f"{space}-copy")
    made = {str(number): read_message(text) for number, text in enumerate(texts)}
    assert readings(either, space) == readings(either, f"{space}-copy") == made


def test_only_new_messages_are_read(memory, reader):
    said = chat("ada", GATE, id="a")
    entry = {"type": "calendar", "space": "ada", "uid": "u", "title": "Choir", "start": "2030-01-01"}
    others = [{"type": kind, "space": "ada", "text": kind} for kind in ("activity", "correct")]
    memory.publish([said, said, entry, *others])
    assert memory.publish([said, said | {"text": "other words"}]).repeated == ["a"]
    assert reader.texts == [GATE, "activity", "correct"]


def test_no_lock_is_held_while_a_message_is_read(memory, reader, tmp_path):
    def write(_):
        with closing(sqlite3.connect(tmp_path / "memory" / wiring.STORE_FILE, timeout=0)) as other:
            other.execute("BEGIN IMMEDIATE")

    reader.on_read, said = write, chat("ada", GATE, id="a")
    memory.publish(said)
    assert memory.publish([{"type": "erase", "space": "ada"}, said]).rejected == []
    memory.rebuild("ada", reread=True)
    assert reader.texts == [GATE] * 3


@pytest.mark.parametrize("key", [None, "correct horse battery staple"])
def test_no_refold_or_restore_reads_again(reader, tmp_path, key):
    reader.tasks = ["oil the gate"]
    old, new = (Settings(data=tmp_path / name, encryption_key=key) for name in ("old", "new"))
    with Memory(settings=old) as memory:
        memory.publish([chat("ada", GATE, id="a"), chat("ada", "Then oil the gate", id="b")])
        made = readings(memory)
        memory.rebuild("ada")
        memory.forget("ada", "b")
        memory.save("ada", tmp_path / "saved")
        memory.restore(tmp_path / "saved", space="copy")
    maintenance.back_up(old, tmp_path / "backup")
    maintenance.restore(new, tmp_path / "backup")
    with Memory(settings=new) as memory:
        assert readings(memory) == readings(memory, "copy") == {"a": made["a"]}
    assert len(reader.texts) == 2
    assert (b'"task"' in (new.data / wiring.STORE_FILE).read_bytes()) == (key is None)


def test_a_text_that_the_reader_fails_on_is_rejected_alone(memory, reader, caplog):
    receipt = memory.publish([chat("ada", text, id=text) for text in ("one", UNREADABLE, "two")])
    assert receipt.accepted == ["one", "two"]
    assert [(each.event_id, each.code) for each in receipt.rejected] == [(UNREADABLE, "failed")]
    assert reader.texts.count(UNREADABLE) == 2  # in its batch, and then alone
    assert UNREADABLE not in caplog.text


def test_a_reader_that_cannot_load_rejects_nothing(memory, reader):
    reader.on_read = lambda _: 1 / 0
    with pytest.raises(ZeroDivisionError):
        memory.publish(chat("ada", GATE))
    assert memory.spaces() == memory.rejects("ada") == []


@pytest.mark.parametrize(
    "reading",
    [
        "1",
        [],
        [-1],
        [True],
        [1, [[0, 99, {"own": 90}, {}]]],
        [1, [[5, 2, {"own": 90}, {}]]],
        [1, [[0, 5, {"own": 101}, {}]]],
        [1, [[0, 5, {"own": 0.5}, {}]]],
        [1, [[0, 5, {"sing": 90}, {}]]],
        [1, [[0, 5, {"own": 90}, {"task": [[0, 99]]}]]],
        [1, [], [[0, 99]]],
        [1, [[0, 19, {"own": 90}, {}]] * 100],
    ],
)
def test_a_saved_reading_that_does_not_fit_its_text_is_refused(memory, reader, tmp_path, reading):
    memory.publish([chat("ada", "hello"), chat("ada", GATE)])
    memory.save("ada", file := tmp_path / "saved")
    *lines, last, _ = file.read_bytes().splitlines()
    with file.open("wb") as stream:
        write_lines(stream, [*lines, json.dumps(json.loads(last) | {"reading": reading}).encode()])
    with pytest.raises(NucleateError, match="line 3 is not a saved event"):
        memory.restore(file, space="copy")
    assert [each.name for each in memory.spaces()] == ["ada"]


def test_a_reread_happens_once(memory, reader, tmp_path):
    reader.version = READER_VERSION - 1
    memory.publish(notes(3))
    reader.version, reader.texts = READER_VERSION, []
    assert memory.spaces()[0].reader == READER_VERSION - 1
    memory.rebuild("ada", reread=True)
    memory.rebuild("ada")
    memory.forget("ada", "n0")
    memory.save("ada", tmp_path / "saved")
    memory.restore(tmp_path / "saved", space="copy")
    assert sorted(reader.texts) == ["note 0", "note 1", "note 2"]
    assert [each.reader for each in memory.spaces()] == [READER_VERSION] * 2


def test_a_reread_that_is_cut_short_goes_on_where_it_was(memory, reader, monkeypatch):
    def interrupt(text):
        if text == "note 1":
            raise KeyboardInterrupt

    monkeypatch.setattr(processor, "REFOLD_EVENTS", 2)
    memory.publish(notes(6))
    reader.version, reader.on_read = READER_VERSION + 1, interrupt
    with pytest.raises(KeyboardInterrupt):
        memory.rebuild("ada", reread=True)
    reader.texts, reader.on_read = [], lambda _: None
    memory.intents("ada")
    assert sorted(reader.texts) == ["note 0", "note 1"]
    assert {each.reader for each in readings(memory).values()} == {READER_VERSION + 1}


def test_a_message_that_is_forgotten_while_it_is_reread_stays_forgotten(memory, reader, tmp_path):
    def forget(_):
        reader.on_read = lambda _: None
        with Memory(tmp_path / "memory") as other:
            other.publish({"type": "forget", "space": "ada", "events": ["n1"]})

    memory.publish(notes(3))
    reader.on_read = forget
    memory.rebuild("ada", reread=True)
    assert sorted(readings(memory)) == ["n0", "n2"]
    assert "note 1" not in json.dumps(memory.export("ada"))
