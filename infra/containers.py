"""The three servers as throwaway containers, configured like the local ones."""

import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager

from testcontainers.core.container import DockerContainer

from infra import kafka, neo4j, redis
from infra.deployment import NEO4J_USER, Deployment
from infra.errors import InfraError, tail
from infra.files import write_private
from infra.ports import HOST
from infra.probes import probe_kafka, probe_neo4j, probe_redis
from infra.server import Server

KAFKA_IMAGE = "apache/kafka:4.2.0"
NEO4J_IMAGE = "neo4j:5.26-community"
REDIS_IMAGE = "redis:7.4-alpine"
KAFKA_FOLDER = "/tmp/kafka"


class Container(Server):
    def __init__(
        self,
        name: str,
        image: str,
        *,
        ports: Mapping[int, int],
        probe: Callable[[], None],
        command: Sequence[str] | None = None,
        env: Mapping[str, str] | None = None,
    ) -> None:
        self.name = name
        self._probe = probe
        self._created = False
        self._container = DockerContainer(image, command=command).with_envs(**(env or {}))
        # Fixed host ports survive a restart, and `with_bind_ports` cannot confine them to loopback.
        self._container.ports = {f"{inner}/tcp": (HOST, outer) for inner, outer in ports.items()}

    def launch(self) -> None:
        if not self._created:
            self._container.start()
            self._created = True
        elif not self.alive():
            self._container.get_wrapped_container().start()

    def kill(self) -> None:
        if self.alive():
            self._container.get_wrapped_container().kill()
            self._container.get_wrapped_container().wait()

    def destroy(self) -> None:
        self.remove()
        self._created = False

    def alive(self) -> bool:
        container = self._container.get_wrapped_container()
        container.reload()
        return bool(container.status == "running")

    def probe(self) -> None:
        self._probe()

    def log_tail(self) -> str:
        log = self._container.get_wrapped_container().logs().decode(errors="replace")
        return f"The end of its container's log:\n{tail(log)}"

    def read(self, path: str) -> str:
        status, output = self._container.exec(["cat", path])
        if status:
            raise InfraError(f"Could not read {path} in {self.name}'s container. {self.log_tail()}")
        return str(output.decode())

    def remove(self) -> None:
        self._container.stop()


@contextmanager
def containers(deployment: Deployment) -> Iterator[tuple[Container, Container, Container]]:
    """Kafka, Neo4j and Redis, not yet launched, and removed with their data at the end."""
    servers = _kafka(deployment), _neo4j(deployment), _redis(deployment)
    with ExitStack() as stack:
        for server in servers:
            stack.callback(server.remove)
        yield servers


def copy_certificate(broker: Container, deployment: Deployment) -> None:
    write_private(deployment.ca_file, broker.read(f"{KAFKA_FOLDER}/{deployment.ca_file.name}"))


def _kafka(deployment: Deployment) -> Container:
    make, export = map(shlex.join, kafka.certificate_arguments(deployment))
    script = f"""
        mkdir -p {KAFKA_FOLDER}
        cd {KAFKA_FOLDER}
        printf %s "$BROKER_PROPERTIES" > {kafka.PROPERTIES}
        [ -f {kafka.KEYSTORE} ] || keytool {make}
        keytool {export}
        /opt/kafka/bin/kafka-storage.sh {shlex.join(kafka.format_arguments(deployment))}
        exec /opt/kafka/bin/kafka-server-start.sh {kafka.PROPERTIES}
    """
    return Container(
        "Kafka",
        KAFKA_IMAGE,
        # The same numbers inside and out, so that the advertised addresses hold on both sides.
        ports={port: port for port in (deployment.ports.kafka, deployment.ports.kafka_secured)},
        probe=lambda: probe_kafka(deployment),
        command=["sh", "-ec", script],
        env={"BROKER_PROPERTIES": kafka.properties(deployment, bind="")},
    )


def _neo4j(deployment: Deployment) -> Container:
    settings = {
        "NEO4J_" + key.replace("_", "__").replace(".", "_"): value for key, value in neo4j.SETTINGS.items()
    }
    return Container(
        "Neo4j",
        NEO4J_IMAGE,
        ports={7687: deployment.ports.neo4j},
        probe=lambda: probe_neo4j(deployment),
        env={**settings, "NEO4J_AUTH": f"{NEO4J_USER}/{deployment.neo4j_password}"},
    )


def _redis(deployment: Deployment) -> Container:
    return Container(
        "Redis",
        REDIS_IMAGE,
        ports={6379: deployment.ports.redis},
        probe=lambda: probe_redis(deployment),
        command=["redis-server", *redis.PERSISTENCE],
    )
