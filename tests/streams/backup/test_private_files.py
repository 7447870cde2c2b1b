"""Files with users' text are their owner's alone, and no copy outlives a killed process."""

import os
import signal
import stat
import sys
import tempfile
from multiprocessing import get_context

import pytest

from nucleate.schemas import saved_file
from nucleate.streams.backup import saved_space
from tests.app.http.serving import said, serving
from tests.commands import nucleate


@pytest.fixture
def out(memory, tmp_path):
    memory.publish(said("ada"))
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.mark.parametrize(
    ("command", "number", "when"),
    [
        ("backup", signal.SIGTERM, "fsync"),
        ("backup", signal.SIGTERM, "replace"),
        ("backup", signal.SIGKILL, "fsync"),
        ("save", signal.SIGKILL, "fsync"),
    ],
)
def test_a_killed_command_leaves_only_the_earlier_file(out, tmp_path, command, number, when):
    (out / "file").write_text("earlier")
    arguments = [command, str(out / "file"), "--data", str(tmp_path / "memory")]
    code = (
        f"import os; from nucleate.cli.main import app\n"
        f"os.{when} = lambda *_: os.kill(os.getpid(), {int(number)})\napp({arguments!r})"
    )
    process = get_context("forkserver").Process(target=exec, args=(code, {}))
    process.start()
    process.join()
    assert process.exitcode in (-number, 128 + number)
    assert {each.name: each.read_text() for each in out.iterdir()} == {"file": "earlier"}


def test_replay_is_private_also_over_a_public_file_or_a_link(out, tmp_path):
    (out / "public").write_text("earlier")
    (out / "public").chmod(0o644)
    (out / "link").symlink_to(tmp_path / "elsewhere")
    for name in ("new", "public", "link"):
        nucleate("replay", out / name, "--data", tmp_path / "memory")
        assert "descale" in (out / name).read_text()
    assert [stat.S_IMODE(each.lstat().st_mode) for each in out.iterdir()] == [0o600] * 3
    assert not (tmp_path / "elsewhere").exists()


def test_where_a_file_cannot_be_linked_it_is_copied_and_still_has_no_name_meanwhile(out, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with saved_file.written_whole(out / "file") as stream:
        stream.write(b"words")
        assert list(out.iterdir()) == []
    (written,) = out.iterdir()
    assert (written.name, written.read_text(), stat.S_IMODE(written.stat().st_mode)) == (
        "file",
        "words",
        0o600,
    )


def test_a_space_passes_through_the_server_and_the_client_in_no_named_file(out, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(out))
    seen = []

    def watch(name):
        real = getattr(saved_space, name)
        monkeypatch.setattr(saved_space, name, lambda *given: seen.append(os.listdir(out)) or real(*given))  # noqa: PTH208

    watch("_entry")
    watch("event_in")
    with serving(data=tmp_path / "memory") as site:
        site.client.save("ada", out / "saved")
        site.client.restore((out / "saved").rename(tmp_path / "saved"), space="bob")
        assert [each.title for each in site.client.intents("bob")] == ["Descale the kettle"]
    assert len(seen) >= 2
    assert not any(seen)
