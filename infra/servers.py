"""Kafka, Neo4j and Redis together.

with running(folder) as servers:
    subprocess.run(["nucleate", "spaces"], env=os.environ | servers.env)
    servers.neo4j.kill()
    servers.neo4j.start()
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from infra import kafka, neo4j, programs, redis
from infra.commands import docker_engine_answers
from infra.deployment import RECORD, Deployment
from infra.errors import InfraError
from infra.ports import Ports
from infra.server import LocalServer, Server

S_co = TypeVar("S_co", bound=Server, covariant=True)


@dataclass(frozen=True)
class ServerSet(Generic[S_co]):
    deployment: Deployment
    kafka: S_co
    neo4j: S_co
    redis: S_co

    def __iter__(self) -> Iterator[S_co]:
        return iter((self.kafka, self.neo4j, self.redis))

    @property
    def env(self) -> dict[str, str]:
        """The settings that put Nucleate in cluster mode on these servers."""
        return self.deployment.env

    @property
    def secured_kafka_env(self) -> dict[str, str]:
        """Settings to lay over `env` to reach the same broker through SASL and TLS."""
        return self.deployment.secured_kafka_env

    def start(self) -> None:
        """Start side by side those that are not running, and return once all answer."""
        with ThreadPoolExecutor() as pool:
            for launch in [pool.submit(server.launch) for server in self]:
                launch.result()
        for server in self:
            server.wait_until_ready()


Servers = ServerSet[Server]


@contextmanager
def running(folder: Path | str, *, ports: Ports | None = None) -> Iterator[Servers]:
    """Run the servers for the length of the block, on free ports unless `ports` is given."""
    folder = Path(folder)
    if in_use(folder):
        raise InfraError(f"Servers already run in {folder}. Run `python -m infra down --folder {folder}`.")
    deployment = Deployment.create(folder, ports or Ports.free())
    with _in_containers(deployment) if docker_engine_answers() else _as_processes(deployment) as servers:
        yield servers


def attach(folder: Path | str) -> Servers:
    """The local servers that `python -m infra up` left running in `folder`."""
    servers = local(Deployment.load(Path(folder)))
    if not any(server.alive() for server in servers):
        raise InfraError(
            f"No local servers run in {folder}. "
            f"Run `NUCLEATE_DOCKER=false python -m infra up --servers-only --folder {folder}`."
        )
    # An interrupted fault test may have left one of them dead.
    servers.start()
    return servers


def local(deployment: Deployment, *, detached: bool = True) -> ServerSet[LocalServer]:
    kinds = kafka.Kafka, neo4j.Neo4j, redis.Redis
    return ServerSet(deployment, *(kind(deployment, detached=detached) for kind in kinds))


def in_use(folder: Path) -> bool:
    return (folder / RECORD).exists() and any(server.alive() for server in local(Deployment.load(folder)))


def require_programs() -> None:
    """Check them together, so that one installation or one error covers all that is missing."""
    fetched = kafka.JARS.folder.is_dir() and neo4j.JARS.folder.is_dir()
    programs.require([programs.JAVA, *([] if fetched else [programs.MAVEN]), programs.REDIS])


@contextmanager
def _as_processes(deployment: Deployment) -> Iterator[Servers]:
    require_programs()
    servers = local(deployment, detached=False)
    with ExitStack() as stack:
        for server in servers:
            # All three recover from SIGKILL, and an orderly stop takes seconds.
            stack.callback(server.kill)
        servers.start()
        yield servers


@contextmanager
def _in_containers(deployment: Deployment) -> Iterator[Servers]:
    # Imported late, so that everything else needs only the standard library.
    from infra.containers import containers, copy_certificate

    with containers(deployment) as started:
        servers = ServerSet(deployment, *started)
        # One at a time: testcontainers starts its shared reaper without a lock.
        for server in servers:
            server.launch()
        servers.start()
        copy_certificate(servers.kafka, deployment)
        yield servers
