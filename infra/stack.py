"""Bring up, and take down, everything that runs in one folder."""

import shlex
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from infra import compose, servers, services, user_settings
from infra.commands import announce
from infra.deployment import RECORD, Deployment
from infra.errors import InfraError
from infra.files import locked, write_private
from infra.ports import Ports, require_free

ENV_FILE = "env"


def up(folder: Path, *, servers_only: bool, free_ports: bool) -> None:
    """Start what is not running yet, in the way that the rest was started."""
    user = {} if servers_only else user_settings.variables()
    with locked(folder / "lock"):
        if compose.started(folder) or servers.in_use(folder):
            deployment, composed = Deployment.load(folder), compose.started(folder)
        else:
            deployment, composed = (
                Deployment.create(folder, Ports.free() if free_ports else Ports()),
                compose.available(),
            )
            # A worker that outlived its servers would keep asking the old ports.
            services.stop(deployment)
        if composed:
            compose.up(deployment, user, servers_only=servers_only)
        else:
            _up_locally(deployment, servers_only=servers_only)
        settings = deployment.env | (compose.variables(deployment, user) if composed else {})
        lines = (f"export {key}={shlex.quote(value)}\n" for key, value in settings.items())
        write_private(folder / ENV_FILE, "".join(lines))
        if not servers_only:
            announce(
                f"Serving on {deployment.url}" + (", with the key in NUCLEATE_SERVER_KEY" if composed else "")
            )


def down(folder: Path) -> None:
    if not (folder / RECORD).exists():
        return
    with locked(folder / "lock"):
        deployment = Deployment.load(folder)
        services.producer(deployment).stop()
        # The worker drains while its servers still answer.
        services.stop(deployment)
        with ThreadPoolExecutor() as pool:
            for stop in [pool.submit(server.process.stop) for server in servers.local(deployment)]:
                stop.result()
        if compose.started(folder):
            compose.down(deployment)
        (folder / ENV_FILE).unlink(missing_ok=True)


def exports(folder: Path) -> str:
    try:
        return (folder / ENV_FILE).read_text()
    except FileNotFoundError:
        raise InfraError(f"Nothing is up in {folder}. Run `python -m infra up` first.") from None


def _up_locally(deployment: Deployment, *, servers_only: bool) -> None:
    backends = servers.local(deployment)
    stopped = [server for server in backends if not server.alive()]
    for server in stopped:
        require_free(server.name, *server.ports)
    if not servers_only:
        services.find_nucleate()
        for program in services.programs(deployment):
            if not program.alive():
                require_free(program.name, *program.ports)
    servers.require_programs()
    with ExitStack() as on_failure:
        for server in stopped:
            on_failure.callback(server.kill)
        announce("Starting Kafka, Neo4j and Redis")
        backends.start()
        if not servers_only:
            announce("Starting the worker and the HTTP server")
            for program in services.programs(deployment):
                if not program.alive():
                    on_failure.callback(program.process.stop)
                program.start()
            announce("Publishing the demo's events")
            services.publish_demo(deployment)
        on_failure.pop_all()
