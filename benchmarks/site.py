"""One worker on topics of its own."""

import os
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from infra.servers import Servers
from nucleate import Settings

POLL_SECONDS = 0.05


@contextmanager
def one_worker(servers: Servers, module: str) -> Iterator[Settings]:
    """Run `python -m MODULE worker` until the block ends, and give the settings that reach it."""
    env = servers.env | {"NUCLEATE_TOPIC_PREFIX": f"bench-{secrets.token_hex(4)}"}
    with TemporaryDirectory() as folder:
        beat = Path(folder, "beat")
        command = [sys.executable, "-m", module, "worker", "--heartbeat", str(beat)]
        with subprocess.Popen(command, env=os.environ | env) as worker:
            try:
                while not beat.exists():
                    if worker.poll() is not None:
                        raise SystemExit("The worker did not start.")
                    time.sleep(POLL_SECONDS)
                yield Settings(**{name.removeprefix("NUCLEATE_").lower(): each for name, each in env.items()})
            finally:
                worker.terminate()
