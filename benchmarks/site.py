"""Workers on topics of their own."""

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

from infra.servers import Servers, running
from nucleate import Settings, wiring

POLL_SECONDS = 0.05
MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


@dataclass
class Usage:
    """What a worker used, known once it has stopped."""

    peak_megabytes: float = 0


class Site:
    """It empties the store. A worker would wake an earlier site's spaces, and make their snapshots."""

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
        env = os.environ | self._env | {f"NUCLEATE_{name.upper()}": str(settings[name]) for name in settings}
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
                usage.peak_megabytes = os.wait4(worker.pid, 0)[2].ru_maxrss * MAXRSS_BYTES / 1e6


@contextmanager
def own_servers() -> Iterator[Servers]:
    with TemporaryDirectory() as folder, running(folder) as servers:
        yield servers


@contextmanager
def one_worker(servers: Servers, module: str) -> Iterator[Settings]:
    site = Site(servers)
    with site.worker(module):
        yield site.settings
