"""Failures that a person can act on."""

from collections.abc import Sequence

TAIL_LINES = 25


class InfraError(Exception):
    """Something could not be installed, started or stopped."""


class MissingProgramsError(InfraError):
    """Programs are absent, and no installer on this machine supplied them."""

    def __init__(self, names: Sequence[str], failures: Sequence[str] = ()) -> None:
        self.names = tuple(names)
        summary = f"Missing: {', '.join(names)}. Install what is missing, or start a Docker engine."
        super().__init__("\n".join([summary, *failures]))


def tail(output: str) -> str:
    return "\n".join(f"  | {line}" for line in output.splitlines()[-TAIL_LINES:])
