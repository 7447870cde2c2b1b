"""Backing up and restoring, embedded. The cluster's part is in test_disaster.py."""

from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from nucleate import Memory, NucleateError, Settings, maintenance, wiring
from nucleate.graph.store.sqlite import SqliteStore
from nucleate.service import keys
from nucleate.streams.backup.loading import record_replayed
from nucleate.streams.core.processor import Processor
from tests.app.http.serving import serving
from tests.app.integrations.test_pushing import SECRET, receiver
from tests.commands import eventually, nucleate, nucleate_json
from tests.logs import START, chat, mixed_log

KEY = "a passphrase that is long enough"
SPACES = ["ada", 'bob\u2028 "quoted"', "gone"]


def filled(settings):
    with Memory(settings=settings) as memory:
        for seed, space in enumerate(SPACES):
            memory.publish([chat(space, "I need to oil the zqxplum", id="secret", at=START)])
            memory.publish(mixed_log(space, 60, seed))
        memory.publish(chat("ada", "other content", id="secret"))
        memory.forget("ada", "m50")
        memory.erase("gone")
    with closing(wiring.open_store(settings)) as store:
        keys.create(store, "ci", "read", None)


def contents(settings):
    with Memory(settings=settings) as memory, closing(wiring.open_store(settings)) as store:
        later = [memory.publish(chat(each, "fixed the van", id="later", at=START)) for each in SPACES]
        reads = (memory.export, memory.signals, memory.rejects, memory.context)
        return later, memory.spaces(), [read(each) for read in reads for each in SPACES], keys.listed(store)


@pytest.mark.parametrize("key", [None, KEY])
def test_a_restored_store_reads_and_goes_on_as_the_original_does(tmp_path, key):
    original, copy = (Settings(data=tmp_path / name, encryption_key=key) for name in ("original", "copy"))
    filled(original)
    path = tmp_path / "backup"
    assert maintenance.back_up(original, path).spaces == 2
    assert (b"zqxplum" in path.read_bytes()) == (key is None)
    assert path.stat().st_mode & 0o077 == 0
    with pytest.raises(NucleateError, match="NUCLEATE_ENCRYPTION_KEY"):
        maintenance.restore(Settings(data=copy.data, encryption_key=f"not {KEY}"), path)
    maintenance.restore(copy, path)
    assert contents(copy) == contents(original)
    with pytest.raises(NucleateError, match="already holds spaces"):
        maintenance.restore(copy, path)


def test_a_forget_during_a_backup_leaves_no_half_of_it_there(tmp_path, memory, monkeypatch):
    memory.publish(chat("ada", "I need to oil the zqxplum", id="secret"))
    times, once = SqliteStore.signal_times, iter([True])

    def forgetting(*call):
        if next(once, False):
            memory.forget("ada", "secret")
        return times(*call)

    monkeypatch.setattr(SqliteStore, "signal_times", forgetting)
    maintenance.back_up(Settings(data=tmp_path / "memory"), tmp_path / "backup")
    assert b"zqxplum" not in (tmp_path / "backup").read_bytes()


def test_a_restore_that_is_cut_short_keeps_others_out_and_can_be_run_again(tmp_path, monkeypatch):
    original, copy = Settings(data=tmp_path / "original"), Settings(data=tmp_path / "copy")
    filled(original)
    maintenance.back_up(original, tmp_path / "backup")
    with monkeypatch.context() as patch:
        patch.setattr(Processor, "refold", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            maintenance.restore(copy, tmp_path / "backup")
    with pytest.raises(NucleateError, match="run `nucleate restore` again"):
        Memory(settings=copy)
    maintenance.restore(copy, tmp_path / "backup")
    assert contents(copy) == contents(original)


def test_a_damaged_file_restores_nothing_and_an_empty_store_replaces_no_backup(tmp_path, memory):
    memory.publish(chat("ada", "I need to oil the gate"))
    maintenance.back_up(Settings(data=tmp_path / "memory"), path := tmp_path / "backup")
    whole, empty = path.read_bytes(), Settings(data=tmp_path / "empty")
    for damaged in (whole[:-80], whole.replace(b"gate", b"door"), b"", b"{}\n", b"\xff[", whole * 2):
        path.write_bytes(damaged)
        with pytest.raises(NucleateError, match=r"damaged|not written by"):
            maintenance.restore(empty, path)
    assert not empty.data.exists()
    with pytest.raises(NucleateError, match="holds no space"):
        maintenance.back_up(empty, path)


def test_restore_reads_both_kinds_of_file(tmp_path, memory):
    memory.publish(chat("ada", "I need to oil the gate"))
    memory.save("ada", tmp_path / "saved")
    assert nucleate_json("backup", tmp_path / "backup", "--data", tmp_path / "memory")["events"] == 1
    for name in ("saved", "backup"):
        nucleate("restore", tmp_path / name, "--data", tmp_path / f"from {name}")
        with Memory(tmp_path / f"from {name}") as restored:
            assert restored.export("ada") == memory.export("ada")
    with pytest.raises(NucleateError, match="`nucleate restore` reads it"):
        memory.restore(tmp_path / "backup", space="bob")
    renaming = "--space", "bob", "--data", tmp_path / "memory"
    assert "restored whole" in nucleate("restore", tmp_path / "backup", *renaming, status=1).stderr
    nucleate("restore", tmp_path / "saved", *renaming)
    assert [each.title for each in memory.intents("bob")] == ["Oil the gate"]


def test_a_webhook_gets_no_nudge_again_that_a_restore_replayed(tmp_path, memory):
    with receiver(lambda _: 204) as (url, got):
        hook = {"url": url, "secret": SECRET.decode(), "types": ["intent.nudge"]}
        with serving(data=tmp_path / "memory", webhook=[hook]) as site:
            with closing(wiring.open_store(site.settings)) as store:
                eventually(lambda: "begun" in store.facts().values())
                record_replayed(store, "ada", 1000)
            for space, task in (("ada", "oil the gate"), ("bob", "wind the clock")):
                memory.publish(chat(space, f"remind me in 10 minutes to {task}"))
                assert memory.advance(space, datetime.now(UTC) + timedelta(minutes=11)).signals[-1].nudge
            eventually(lambda: ("Wind the clock", 204) in got)
    assert "Oil the gate" not in dict(got)
