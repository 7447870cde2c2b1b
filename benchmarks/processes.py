"""The workers and servers that are measured, each in a process of its own."""

import os
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures import MAXRSS_BYTES
from infra.servers import Servers
from nucleate import Settings, wiring

POLL_SECONDS = 0.05


@dataclass
class Usage:
    """What a process used, known once it has stopped."""

    peak_megabytes: float = 0


class EmptyCluster:
    """New topics and an emptied store, so that no worker spends time on an earlier run's spaces."""

    def __init__(self, servers: Servers) -> None:
        prefix = f"bench-{secrets.token_hex(4)}"
        self._env = servers.env | {"NUCLEATE_TOPIC_PREFIX": prefix}
        self.settings = Settings(
            **{name.removeprefix("NUCLEATE_").lower(): each for name, each in self._env.items()}
        )
        with closing(wiring.open_store(self.settings)) as store:
            store.clear()

    @contextmanager
    def worker(self, module: str = "nucleate", **settings: object) -> Iterator[Usage]:
        """Run `python -m MODULE worker` for the block, which begins once the worker holds its partitions."""
        env = os.environ | self._env | _variables(**settings)
        with TemporaryDirectory() as folder:
            beat, usage = Path(folder, "beat"), Usage()
            command = [sys.executable, "-m", module, "worker", "--heartbeat", str(beat)]
            with subprocess.Popen(command, env=env) as worker:
                try:
                    while not beat.exists():
                        if worker.poll() is not None:
                            raise SystemExit("The worker did not start.")
                        time.sleep(POLL_SECONDS)
                    yield usage
                finally:
                    worker.terminate()
                usage.peak_megabytes = _wait_for_peak(worker.pid)


@contextmanager
def serving(folder: Path | str, **settings: object) -> Iterator[tuple[str, Usage]]:
    """Run an embedded `nucleate serve`, and give its address. Timers would tick old spaces up to today."""
    env, usage = _variables(timers=False, log_format="text", **settings), Usage()
    command = [sys.executable, "-m", "nucleate", "serve", "--data", str(folder), "--port", "0"]
    with subprocess.Popen(command, env=os.environ | env, stderr=subprocess.PIPE, text=True) as server:
        try:
            words = (word for line in server.stderr or () for word in line.split())
            if not (url := next((word for word in words if word.startswith("http://")), None)):
                raise SystemExit("The server did not start.")
            yield url, usage
        finally:
            server.terminate()
        usage.peak_megabytes = _wait_for_peak(server.pid)


def _variables(**settings: object) -> dict[str, str]:
    return {f"NUCLEATE_{name.upper()}": str(value) for name, value in settings.items()}


def _wait_for_peak(pid: int) -> float:
    return os.wait4(pid, 0)[2].ru_maxrss * MAXRSS_BYTES / 1e6
