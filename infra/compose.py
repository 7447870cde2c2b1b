"""The servers, the worker, the HTTP server and the demo's producer, through docker-compose.yml."""

import hashlib
import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from infra.commands import docker_engine_answers, succeeds
from infra.deployment import Deployment
from infra.errors import InfraError
from infra.ports import require_free

COMPOSE_FILE = Path(__file__).resolve().parents[1] / "docker-compose.yml"
MARK = "composed"


def available() -> bool:
    return docker_engine_answers() and succeeds(["docker", "compose", "version"])


def started(folder: Path) -> bool:
    return (folder / MARK).exists()


def variables(deployment: Deployment, user: Mapping[str, str]) -> dict[str, str]:
    """What docker-compose.yml reads. Volumes belong to the project, so it is named after the deployment."""
    generated_key = hashlib.sha256(f"serve:{deployment.kafka_password}".encode()).hexdigest()
    return {
        "COMPOSE_PROJECT_NAME": f"nucleate-{hashlib.sha256(deployment.cluster_id.encode()).hexdigest()[:8]}",
        "KAFKA_PORT": str(deployment.ports.kafka),
        "BOLT_PORT": str(deployment.ports.neo4j),
        "REDIS_PORT": str(deployment.ports.redis),
        "HTTP_PORT": str(deployment.ports.http),
        "NUCLEATE_NEO4J_PASSWORD": deployment.neo4j_password,
        "NUCLEATE_SERVER_KEY": user.get("NUCLEATE_SERVER_KEY", generated_key),
    }


def up(deployment: Deployment, user: Mapping[str, str], *, servers_only: bool) -> None:
    """`user` has the variables that carry the user's own settings."""
    if not started(deployment.folder):
        require_free("Kafka", deployment.ports.kafka)
        require_free("Neo4j", deployment.ports.neo4j)
        require_free("Redis", deployment.ports.redis)
        # Marked first, so that `down` also clears up after a start that fails halfway.
        (deployment.folder / MARK).touch()
    _compose(deployment, user, "up", "--detach", "--wait", "kafka", "neo4j", "redis")
    if not servers_only:
        _compose(deployment, user, "up", "--detach", "--wait", "--build", "worker", "serve")
        # `up --wait` counts a service that exits as a failure, even with status 0.
        _compose(deployment, user, "run", "--rm", "--build", "--no-deps", "-T", "producer")


def down(deployment: Deployment) -> None:
    _compose(deployment, {}, "--profile", "monitoring", "down", "--remove-orphans")
    (deployment.folder / MARK).unlink()


def _compose(deployment: Deployment, user: Mapping[str, str], *arguments: str) -> None:
    settings = {**user, **variables(deployment, user)}
    command = ["docker", "compose", "--file", str(COMPOSE_FILE), *arguments]
    if subprocess.run(command, env=os.environ | settings, stdin=subprocess.DEVNULL).returncode:
        raise InfraError(
            f"`docker compose {' '.join(arguments)}` failed. "
            f"See `docker compose --project-name {settings['COMPOSE_PROJECT_NAME']} logs`."
        )
