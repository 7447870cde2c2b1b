import json
import signal
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import pytest

from infra.process import Process

SLEEP = [sys.executable, "-c", "import time; time.sleep(60)"]
IGNORE_SIGTERM = "import signal, time; signal.signal(15, signal.SIG_IGN); print(flush=True); time.sleep(60)"


@pytest.fixture
def process(tmp_path: Path) -> Iterator[Process]:
    started = Process(tmp_path / "first", detached=False)
    yield started
    started.kill()


def test_a_later_run_stops_a_process_by_its_record(process: Process) -> None:
    process.spawn(SLEEP)
    Process(process.folder, detached=False).stop()
    assert process.exit_status == -signal.SIGTERM


def test_a_stale_pid_that_now_belongs_to_another_process_is_not_killed(
    process: Process, tmp_path: Path
) -> None:
    stale = Process(tmp_path / "stale", detached=False)
    stale.spawn([sys.executable, "-c", "import time; time.sleep(1.1)"])
    assert stale.ends_within(30)
    process.spawn(SLEEP)
    stale.record.write_text(json.dumps(json.loads(stale.record.read_text()) | {"pid": process.pid}))

    stale.stop()

    assert process.exit_status is None
    assert not stale.record.exists()


def test_a_damaged_record_names_no_process(process: Process) -> None:
    process.folder.mkdir()
    process.record.write_text('{"pid": ')
    assert process.pid is None


def test_a_process_that_ignores_sigterm_is_killed_after_its_grace(process: Process) -> None:
    process.spawn([sys.executable, "-c", IGNORE_SIGTERM])
    while not process.output():
        time.sleep(0.01)
    process.stop(grace=0.1)
    assert process.exit_status == -signal.SIGKILL
