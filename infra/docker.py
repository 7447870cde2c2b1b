"""Decide between containers and local processes."""

import os

from infra.commands import succeeds


def engine_answers() -> bool:
    """The `docker` client is often installed where no engine runs, so ask the engine itself."""
    if os.environ.get("NUCLEATE_DOCKER", "").lower() in {"0", "false", "no"}:
        return False
    return succeeds(["docker", "version", "--format", "{{.Server.Version}}"])
