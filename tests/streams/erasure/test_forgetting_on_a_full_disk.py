"""A forget that has no room to rewrite the store."""

import shutil
import sqlite3
import subprocess
from unittest.mock import Mock

import pytest

from nucleate import Memory
from nucleate.graph.store.errors import StoreUnavailableError
from nucleate.graph.store.sqlite_file import SqliteFile
from tests.commands import nucleate
from tests.logs import chat
from tests.traces import in_folder

MIB = 1024 * 1024


def fill(memory):
    memory.publish([chat("ada", "the zqxplum", id="secret"), chat("bob", "I need to pay the rent")])
    bulk = {"type": "activity", "space": "bulk", "text": "x", "data": "x" * 400_000}
    memory.publish([bulk | {"id": str(number)} for number in range(15)])


def forget_without_room(memory, folder):
    with pytest.raises(
        StoreUnavailableError, match=r"scrub is still pending.*(MiB of free disk|disk is full)"
    ):
        memory.forget("ada", "secret")
    assert memory.recall("ada", "zqxplum") == []
    assert [each.title for each in memory.intents("bob")] == ["Pay the rent"]
    assert memory.publish(chat("bob", "hello")).accepted
    assert "scrub is pending" in nucleate("doctor", "--data", folder, status=1).stdout


def finish(memory, folder):
    memory.intents("bob")
    assert in_folder(folder, "zqxplum") == []
    nucleate("doctor", "--data", folder)


@pytest.fixture
def small_disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", tmp_path]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("mounting a tmpfs needs root on Linux")
    yield tmp_path
    subprocess.run(["umount", tmp_path], check=True)


def test_a_really_small_disk_is_not_filled(small_disk):
    folder, ballast = small_disk / "data", small_disk / "ballast"
    with Memory(folder) as memory:
        fill(memory)
    room = int(0.6 * (folder / "nucleate.sqlite").stat().st_size)
    ballast.write_bytes(bytes(shutil.disk_usage(small_disk).free - room))
    with Memory(folder) as memory:
        forget_without_room(memory, folder)
        assert shutil.disk_usage(small_disk).free > room - MIB
        ballast.unlink()
        finish(memory, folder)


def test_a_disk_with_no_room_to_open_the_store_is_named_as_the_cause(small_disk):
    Memory(small_disk / "data").close()
    (small_disk / "ballast").write_bytes(bytes(shutil.disk_usage(small_disk).free))
    with pytest.raises(StoreUnavailableError, match="the disk is full"):
        Memory(small_disk / "data")


def test_no_rewrite_is_begun_without_room(memory, tmp_path, monkeypatch):
    fill(memory)
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: Mock(free=3 * MIB))
        forget_without_room(memory, tmp_path / "memory")
    finish(memory, tmp_path / "memory")


def test_a_rewrite_that_fails_all_the_same_is_still_owed(memory, tmp_path, monkeypatch):
    rows = SqliteFile.rows

    def over_quota(file, sql, *parameters):
        if sql == "VACUUM":
            raise file._store_error(sqlite3.OperationalError("database or disk is full"))
        return rows(file, sql, *parameters)

    fill(memory)
    with monkeypatch.context() as patch:
        patch.setattr(SqliteFile, "rows", over_quota)
        forget_without_room(memory, tmp_path / "memory")
    finish(memory, tmp_path / "memory")
