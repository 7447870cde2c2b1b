"""How to reach Kafka, and the cluster's errors. It imports no client, so that the wiring loads quickly."""

import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nucleate.graph.core.clock import DAY
from nucleate.schemas import Topics
from nucleate.schemas.contract import NucleateError

PARTITIONS_FACT = "partitions:{}"
"""The fact that holds an event topic's partition count, once a worker has read that topic."""


class ClusterError(NucleateError):
    """The cluster cannot be used as it is, and waiting will not help."""


class KafkaUnavailableError(ClusterError):
    """Kafka did not answer in time. What was being sent may or may not have arrived."""


@dataclass(frozen=True)
class KafkaAddress:
    servers: str
    security: str = "PLAINTEXT"
    mechanism: str = "PLAIN"
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    ca_file: Path | None = None
    cert_file: Path | None = None
    key_file: Path | None = None
    topics: Topics = field(default_factory=Topics)
    partitions: int = 4
    replication: int = 1
    retention_days: float = 7

    @property
    def retention_seconds(self) -> float:
        return self.retention_days * DAY

    @property
    def group(self) -> str:
        return f"{self.topics.prefix}-worker"

    def ssl_context(self) -> ssl.SSLContext | None:
        if not self.security.endswith("SSL"):
            return None
        try:
            context = ssl.create_default_context(cafile=self.ca_file)
            if self.cert_file:
                context.load_cert_chain(self.cert_file, self.key_file)
        except OSError as error:
            raise ClusterError(
                f"Cannot load NUCLEATE_KAFKA_CA_FILE, _CERT_FILE or _KEY_FILE: {error}"
            ) from error
        return context

    def client_options(self) -> dict[str, Any]:
        """The arguments that every aiokafka client takes."""
        return {
            "bootstrap_servers": [server.strip() for server in self.servers.split(",")],
            "client_id": "nucleate",
            "security_protocol": self.security,
            "ssl_context": self.ssl_context(),
            "sasl_mechanism": self.mechanism,
            "sasl_plain_username": self.user,
            "sasl_plain_password": self.password,
        }

    def unavailable(self, error: BaseException) -> KafkaUnavailableError:
        return KafkaUnavailableError(
            f"Kafka at {self.servers} does not answer, or refused us ({type(error).__name__}). "
            "Check that it runs, and the NUCLEATE_KAFKA settings."
        )
