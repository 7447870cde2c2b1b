"""One worker, the HTTP server and the demo's producer, as local processes."""

import os
import shutil
import sys
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path

from infra import user_settings
from infra.commands import Command
from infra.deployment import Deployment
from infra.errors import InfraError, tail
from infra.ports import HOST
from infra.process import Process
from infra.server import LocalServer

PUBLISH_TIMEOUT_SECONDS = 300
PROBE_TIMEOUT_SECONDS = 10
HEARTBEAT = "heartbeat"


class Worker(LocalServer):
    name = "Worker"

    @property
    def ports(self) -> tuple[int, ...]:
        return ()

    def environment(self) -> dict[str, str]:
        return _environment(self.deployment)

    def prepare(self) -> Command:
        (self.folder / HEARTBEAT).unlink(missing_ok=True)
        return [find_nucleate(), "worker", "--heartbeat", self.folder / HEARTBEAT]

    def probe(self) -> None:
        if not (self.folder / HEARTBEAT).exists():
            raise FileNotFoundError("it has written no heartbeat")


class Serve(LocalServer):
    name = "Serve"

    @property
    def ports(self) -> tuple[int, ...]:
        return (self.deployment.ports.http,)

    def environment(self) -> dict[str, str]:
        return _environment(self.deployment)

    def prepare(self) -> Command:
        return [find_nucleate(), "serve", "--port", str(self.deployment.ports.http)]

    def probe(self) -> None:
        with closing(
            HTTPConnection(HOST, self.deployment.ports.http, timeout=PROBE_TIMEOUT_SECONDS)
        ) as connection:
            connection.request("GET", "/readyz")
            if (status := connection.getresponse().status) != HTTPStatus.OK:
                raise ConnectionError(f"/readyz answered {status}")


def programs(deployment: Deployment) -> tuple[LocalServer, ...]:
    """The long-running processes, in the order that they start."""
    return Worker(deployment, detached=True), Serve(deployment, detached=True)


def stop(deployment: Deployment) -> None:
    for program in reversed(programs(deployment)):
        program.process.stop()


def producer(deployment: Deployment) -> Process:
    return Process(deployment.folder / "producer", detached=True)


def publish_demo(deployment: Deployment) -> None:
    process = producer(deployment)
    process.stop()
    process.spawn([find_nucleate(), "demo", "--publish"], _environment(deployment))
    try:
        ended = process.ends_within(PUBLISH_TIMEOUT_SECONDS)
    finally:
        process.stop()
    if not ended or process.exit_status:
        outcome = f"exited with status {process.exit_status}" if ended else "did not finish in time"
        raise InfraError(
            f"The demo's producer {outcome}. The end of {process.log}:\n{tail(process.output())}"
        )


def find_nucleate() -> Path:
    found = shutil.which("nucleate", path=Path(sys.executable).parent) or shutil.which("nucleate")
    if found is None:
        raise InfraError("The `nucleate` command is not installed. Use `make up`, or pass --servers-only.")
    return Path(found).absolute()


def _environment(deployment: Deployment) -> dict[str, str]:
    inherited = {
        key: each for key, each in os.environ.items() if not key.upper().startswith(user_settings.PREFIX)
    }
    # The security that the user has set for another broker would not fit this one's plain listener.
    return inherited | user_settings.variables() | deployment.env | {"NUCLEATE_KAFKA_SECURITY": "PLAINTEXT"}
