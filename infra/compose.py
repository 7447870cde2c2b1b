"""The servers, the worker, the HTTP server and the demo's producer, through docker-compose.yml."""

import hashlib
import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from infra.commands import succeeds
from infra.docker import engine_answers
from infra.errors import InfraError
from infra.ports import require_free
from infra.site import Site

COMPOSE_FILE = Path(__file__).resolve().parents[1] / "docker-compose.yml"
MARK = "composed"


def available() -> bool:
    return engine_answers() and succeeds(["docker", "compose", "version"])


def started(folder: Path) -> bool:
    return (folder / MARK).exists()


def variables(site: Site, user: Mapping[str, str]) -> dict[str, str]:
    """What docker-compose.yml reads. Volumes belong to the project, so it is named after the site."""
    generated_key = hashlib.sha256(f"serve:{site.kafka_password}".encode()).hexdigest()
    return {
        "COMPOSE_PROJECT_NAME": f"nucleate-{hashlib.sha256(site.cluster_id.encode()).hexdigest()[:8]}",
        "KAFKA_PORT": str(site.ports.kafka),
        "BOLT_PORT": str(site.ports.neo4j),
        "REDIS_PORT": str(site.ports.redis),
        "HTTP_PORT": str(site.ports.http),
        "NUCLEATE_NEO4J_PASSWORD": site.neo4j_password,
        "NUCLEATE_SERVER_KEY": user.get("NUCLEATE_SERVER_KEY", generated_key),
    }


def up(site: Site, user: Mapping[str, str], *, servers_only: bool) -> None:
    """`user` has the variables that carry the user's own settings."""
    if not started(site.folder):
        require_free("Kafka", site.ports.kafka)
        require_free("Neo4j", site.ports.neo4j)
        require_free("Redis", site.ports.redis)
        # Marked first, so that `down` also clears up after a start that fails halfway.
        (site.folder / MARK).touch()
    _compose(site, user, "up", "--detach", "--wait", "kafka", "neo4j", "redis")
    if not servers_only:
        _compose(site, user, "up", "--detach", "--wait", "--build", "worker", "serve")
        # `up --wait` counts a service that exits as a failure, even with status 0.
        _compose(site, user, "run", "--rm", "--build", "--no-deps", "-T", "producer")


def down(site: Site) -> None:
    _compose(site, {}, "--profile", "monitoring", "down", "--remove-orphans")
    (site.folder / MARK).unlink()


def _compose(site: Site, user: Mapping[str, str], *arguments: str) -> None:
    settings = {**user, **variables(site, user)}
    command = ["docker", "compose", "--file", str(COMPOSE_FILE), *arguments]
    if subprocess.run(command, env=os.environ | settings, stdin=subprocess.DEVNULL).returncode:
        raise InfraError(
            f"`docker compose {' '.join(arguments)}` failed. "
            f"See `docker compose --project-name {settings['COMPOSE_PROJECT_NAME']} logs`."
        )
