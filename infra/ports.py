"""The loopback ports that the servers listen on."""

import random
import socket
from dataclasses import dataclass, fields
from itertools import islice

from infra.errors import InfraError

HOST = "127.0.0.1"
# Below the ephemeral range, so that no outgoing connection takes a port while its server is down.
FREE_RANGE = range(20_000, 32_000)


@dataclass(frozen=True)
class Ports:
    kafka: int = 9092
    kafka_controller: int = 9093
    kafka_secured: int = 9094
    neo4j: int = 7687
    redis: int = 6379
    http: int = 8765

    @classmethod
    def free(cls) -> "Ports":
        shuffled = random.SystemRandom().sample(FREE_RANGE, len(FREE_RANGE))
        return cls(*islice(filter(is_free, shuffled), len(fields(cls))))


def is_free(port: int) -> bool:
    with socket.socket() as probe:
        # As the servers do, so that connections lingering from the last run do not count.
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, port))
        except OSError:
            return False
    return True


def require_free(server: str, *ports: int) -> None:
    for port in ports:
        if not is_free(port):
            raise InfraError(
                f"{server} needs port {port}, which is taken. Stop what listens there, "
                "or pass --free-ports (make up ARGS=--free-ports)."
            )
