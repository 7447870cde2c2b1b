"""A background process that a later run can find again, and never mistakes for another."""

import json
import os
import signal
import subprocess
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from infra.commands import Command, run
from infra.errors import InfraError
from infra.files import write_private

STOP_GRACE_SECONDS = 30
POLL_SECONDS = 0.05


class Process:
    """Keeps its pid and its output in `folder`. A detached one outlives the terminal and its Ctrl-C."""

    def __init__(self, folder: Path, *, detached: bool) -> None:
        self.folder = folder
        self.log = folder / "output.log"
        self.record = folder / "process.json"
        self._detached = detached
        self._child: subprocess.Popen[bytes] | None = None

    def spawn(self, command: Command, env: Mapping[str, str] | None = None) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        # A fresh log, so that an error's tail never quotes an earlier run.
        with suppress(FileNotFoundError):
            self.log.replace(self.folder / "previous.log")
        with self.log.open("ab") as log:
            self._child = subprocess.Popen(
                command,
                cwd=self.folder,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=self._detached,
            )
        pid = self._child.pid
        write_private(self.record, json.dumps({"pid": pid, "birth": _start_time(pid)}))

    @property
    def pid(self) -> int | None:
        """The recorded pid, as long as it still belongs to the process that was started."""
        if self._child:
            self._child.poll()
        try:
            record = json.loads(self.record.read_text())
            pid, start_time = int(record["pid"]), record["birth"]
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return None
        return pid if start_time is not None and start_time == _start_time(pid) else None

    @property
    def exit_status(self) -> int | None:
        """Known only to the object that spawned the process."""
        return self._child.poll() if self._child else None

    def output(self) -> str:
        return self.log.read_text(errors="replace") if self.log.exists() else ""

    def stop(self, grace: float = STOP_GRACE_SECONDS) -> None:
        self._signal(signal.SIGTERM)
        self.ends_within(grace)
        self.kill()

    def kill(self) -> None:
        self._signal(signal.SIGKILL)
        if not self.ends_within(STOP_GRACE_SECONDS):
            raise InfraError(f"Process {self.pid}, started in {self.folder}, survived SIGKILL.")
        self.record.unlink(missing_ok=True)

    def ends_within(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while self.pid is not None:
            if time.monotonic() > deadline:
                return False
            time.sleep(POLL_SECONDS)
        return True

    def _signal(self, number: signal.Signals) -> None:
        if (pid := self.pid) is not None:
            with suppress(ProcessLookupError):
                os.kill(pid, number)


def _start_time(pid: int) -> str | None:
    """When a live process started, which tells it from a later one that is given the same pid."""
    if not Path("/proc/self/stat").exists():
        return _start_time_from_ps(pid)
    try:
        # The program's name, in parentheses, may itself hold spaces and parentheses.
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].decode().split()
    except (FileNotFoundError, ProcessLookupError):
        return None
    state, threads, ticks_since_boot = fields[0], int(fields[17]), fields[19]
    # A JVM shows as a zombie while its last threads still hold its ports and file locks.
    if state in "ZX" and threads <= 1:
        return None
    boot = Path("/proc/sys/kernel/random/boot_id")
    return f"{boot.read_text().strip() if boot.exists() else ''} {ticks_since_boot}"


def _start_time_from_ps(pid: int) -> str | None:
    command = ["ps", "-o", "stat=", "-o", "lstart=", "-p", str(pid)]
    try:
        state, started = run("list a process", command, env={"LC_ALL": "C", "TZ": "UTC"}).split(maxsplit=1)
    except InfraError:
        return None
    return None if state.startswith("Z") else started.strip()
