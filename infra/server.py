"""What a server can do, whether it is a local process or a container."""

import os
import shutil
import time
from abc import ABC, abstractmethod

from infra.commands import Command
from infra.deployment import Deployment
from infra.errors import InfraError, tail
from infra.ports import require_free
from infra.process import Process

START_TIMEOUT_SECONDS = 180
PROBE_INTERVAL_SECONDS = 0.2


class Server(ABC):
    name: str

    @abstractmethod
    def launch(self) -> None:
        """Start it unless it already runs, without waiting for an answer."""

    @abstractmethod
    def kill(self) -> None:
        """Send SIGKILL, and return once it is gone."""

    @abstractmethod
    def destroy(self) -> None:
        """Kill it and delete its data."""

    @abstractmethod
    def alive(self) -> bool: ...

    @abstractmethod
    def probe(self) -> None:
        """Raise `OSError` unless it is ready for clients."""

    @abstractmethod
    def log_tail(self) -> str: ...

    def start(self) -> None:
        """Start it on the same ports and data as before, and return once it answers."""
        self.launch()
        self.wait_until_ready()

    def wait_until_ready(self, timeout: float = START_TIMEOUT_SECONDS) -> None:
        deadline = time.monotonic() + timeout
        while self.alive():
            try:
                return self.probe()
            except OSError as error:
                if time.monotonic() > deadline:
                    raise InfraError(
                        f"{self.name} was not ready within {timeout:.0f} s ({error}). {self.log_tail()}"
                    ) from error
            time.sleep(PROBE_INTERVAL_SECONDS)
        raise InfraError(f"{self.name} exited before it was ready. {self.log_tail()}")


class LocalServer(Server):
    def __init__(self, deployment: Deployment, *, detached: bool) -> None:
        self.deployment = deployment
        self.folder = deployment.folder / self.name.lower()
        self.process = Process(self.folder, detached=detached)

    @property
    @abstractmethod
    def ports(self) -> tuple[int, ...]: ...

    @abstractmethod
    def prepare(self) -> Command:
        """Write the configuration, set up the data on first use, and return the command to run."""

    def environment(self) -> dict[str, str]:
        return dict(os.environ)

    def launch(self) -> None:
        if not self.alive():
            require_free(self.name, *self.ports)
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.process.spawn(self.prepare(), self.environment())

    def kill(self) -> None:
        self.process.kill()

    def destroy(self) -> None:
        self.kill()
        shutil.rmtree(self.folder / "data", ignore_errors=True)

    def alive(self) -> bool:
        return self.process.pid is not None

    def log_tail(self) -> str:
        return f"The end of {self.process.log}:\n{tail(self.process.output())}"
