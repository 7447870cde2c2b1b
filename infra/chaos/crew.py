"""The workers under test."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from infra.chaos.wire import Trap, Wire

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Member:
    process: subprocess.Popen[bytes]
    wire: Wire
    log: Path
    heartbeat: Path


class Crew:
    def __init__(self, env: dict[str, str], neo4j_port: int, folder: Path, without: str | None) -> None:
        self._env, self._neo4j_port, self._folder = env, neo4j_port, folder
        self._without = [without] if without else []
        self._started = 0
        self.members: list[Member] = []

    def start(self) -> Member:
        self._started += 1
        log, heartbeat = (self._folder / f"worker-{self._started}.{kind}" for kind in ("log", "beat"))
        wire = Wire(self._neo4j_port)
        with log.open("wb") as output:
            process = subprocess.Popen(
                [
                    sys.executable,
                    "-m",
                    "infra.chaos.worker",
                    *self._without,
                    "worker",
                    "--heartbeat",
                    heartbeat,
                ],
                cwd=ROOT,
                env=os.environ | self._env | {"NUCLEATE_NEO4J": wire.url},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        self.members.append(Member(process, wire, log, heartbeat))
        return self.members[-1]

    def kill(self, member: Member) -> None:
        member.process.kill()
        member.process.wait()
        member.wire.close()
        self.members.remove(member)

    def set_trap(self, trap: Trap) -> Trap:
        for member in self.members:
            member.wire.trap = trap
        return trap

    def caught_by(self, trap: Trap) -> Member:
        return next(member for member in self.members if member.wire is trap.wire)

    def dead(self) -> list[Member]:
        return [member for member in self.members if member.process.poll() is not None]

    def close(self) -> None:
        for member in list(self.members):
            self.kill(member)
