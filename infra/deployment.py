"""One set of servers: its folder, ports and credentials, kept across restarts."""

import json
import os
import secrets
from dataclasses import asdict, dataclass
from pathlib import Path

from infra.errors import InfraError
from infra.files import write_private
from infra.ports import HOST, Ports

RECORD = "site.json"
KAFKA_USER = "nucleate"
NEO4J_USER = "neo4j"


@dataclass(frozen=True)
class Deployment:
    folder: Path
    ports: Ports
    cluster_id: str
    kafka_password: str
    neo4j_password: str

    @classmethod
    def load(cls, folder: Path) -> "Deployment":
        try:
            record = json.loads((folder / RECORD).read_text())
        except FileNotFoundError:
            raise InfraError(f"No servers were started in {folder}. Run `python -m infra up`.") from None
        return cls(folder=folder.resolve(), ports=Ports(**record.pop("ports")), **record)

    @classmethod
    def create(cls, folder: Path, ports: Ports) -> "Deployment":
        """Record `ports` in `folder`, keeping the identity and passwords that its data was made with."""
        record = {
            # Kafka wants 16 bytes in base64; a leading dash would read as an option.
            "cluster_id": "N" + secrets.token_urlsafe(16)[1:],
            "kafka_password": secrets.token_hex(16),
            "neo4j_password": os.environ.get("NUCLEATE_NEO4J_PASSWORD") or secrets.token_hex(16),
        }
        if (folder / RECORD).exists():
            record = json.loads((folder / RECORD).read_text())
        elif len(record["neo4j_password"]) < 8:
            raise InfraError("NUCLEATE_NEO4J_PASSWORD is too short: Neo4j needs 8 characters or more.")
        write_private(folder / RECORD, json.dumps({**record, "ports": asdict(ports)}, indent=2))
        return cls.load(folder)

    @property
    def ca_file(self) -> Path:
        return self.folder / "kafka" / "ca.pem"

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.ports.http}"

    @property
    def env(self) -> dict[str, str]:
        return {
            "NUCLEATE_KAFKA": f"{HOST}:{self.ports.kafka}",
            "NUCLEATE_NEO4J": f"bolt://{HOST}:{self.ports.neo4j}",
            "NUCLEATE_NEO4J_USER": NEO4J_USER,
            "NUCLEATE_NEO4J_PASSWORD": self.neo4j_password,
            "NUCLEATE_REDIS": f"redis://{HOST}:{self.ports.redis}/0",
        }

    @property
    def secured_kafka_env(self) -> dict[str, str]:
        return {
            "NUCLEATE_KAFKA": f"{HOST}:{self.ports.kafka_secured}",
            "NUCLEATE_KAFKA_SECURITY": "SASL_SSL",
            "NUCLEATE_KAFKA_MECHANISM": "PLAIN",
            "NUCLEATE_KAFKA_USER": KAFKA_USER,
            "NUCLEATE_KAFKA_PASSWORD": self.kafka_password,
            "NUCLEATE_KAFKA_CA_FILE": str(self.ca_file),
        }
