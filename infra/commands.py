"""Run a program to its end."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from infra.errors import InfraError, tail

COMMAND_TIMEOUT_SECONDS = 900

Command = Sequence[str | Path]


def run(
    purpose: str,
    command: Command,
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    timeout: float = COMMAND_TIMEOUT_SECONDS,
) -> str:
    """Return both output streams. An error names `purpose`, since the command may hold a password."""
    try:
        result = subprocess.run(
            command,
            cwd=cwd,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            timeout=timeout,
        )
    except subprocess.TimeoutExpired:
        raise InfraError(f"Could not {purpose} within {timeout:.0f} s.") from None
    except OSError as error:
        raise InfraError(f"Could not {purpose}: {error}") from error
    if result.returncode:
        raise InfraError(f"Could not {purpose} (exit status {result.returncode}):\n{tail(result.stdout)}")
    return result.stdout


def succeeds(command: Command, *, timeout: float = 20) -> bool:
    try:
        run("run a check", command, timeout=timeout)
    except InfraError:
        return False
    return True


def docker_engine_answers() -> bool:
    """The `docker` client is often installed where no engine runs, so ask the engine itself."""
    if os.environ.get("NUCLEATE_DOCKER", "").lower() in {"0", "false", "no"}:
        return False
    return succeeds(["docker", "version", "--format", "{{.Server.Version}}"])


def announce(step: str) -> None:
    """Report on standard error, which leaves standard output fit for `eval`."""
    print(step, file=sys.stderr, flush=True)
