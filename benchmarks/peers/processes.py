"""The benchmark's side of the pipe: start the stub and the peers, and ask them for timings."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from typing import IO, Any

from benchmarks.peers.environment import ROOT, peers_python
from benchmarks.stream import Event
from infra.servers import running

QUIET = {"MEM0_TELEMETRY": "False", "GRAPHITI_TELEMETRY_ENABLED": "false", "PYTHON_DOTENV_DISABLED": "1"}
INHERITED = ("TMPDIR", "LD_LIBRARY_PATH", "OPENBLAS_NUM_THREADS")
"""No more than these, since a key or a proxy in the shell would send a peer to a real service."""


@dataclass(frozen=True)
class Peer:
    name: str
    requests: IO[str]
    replies: IO[str]

    def ingest(self, events: Sequence[Event], batch_size: int) -> float:
        """Replace what it holds with `events`, and give the seconds that adding them took."""
        return float(self._ask("ingest", events, batch_size))

    def search(self, space: str, questions: Sequence[str]) -> list[float]:
        """The seconds that each answer took."""
        return list(self._ask("search", space, questions))

    def _ask(self, *request: object) -> Any:
        try:
            print(json.dumps(request), file=self.requests, flush=True)
            return json.loads(self.replies.readline())
        except (BrokenPipeError, json.JSONDecodeError):
            raise SystemExit(f"{self.name} stopped, for the reason above.") from None


@contextmanager
def stub() -> Iterator[str]:
    """Run the stub until the block ends, and give its address."""
    with _piped([sys.executable, "-m", "benchmarks.peers.stub"], os.environ) as (_, printed):
        yield printed.readline().strip()


@contextmanager
def mem0(*, infer: bool) -> Iterator[Peer]:
    name, options = ("mem0 with a stub model", ["--infer"]) if infer else ("mem0 without its model", [])
    with _peer(name, ["benchmarks.peers.mem0_runner", *options], {}) as peer:
        yield peer


@contextmanager
def graphiti() -> Iterator[Peer]:
    with ExitStack() as stack:
        with _on_any_core():
            servers = stack.enter_context(running(stack.enter_context(TemporaryDirectory())))
        # Under other names, since the runner empties the database and must never find a real one.
        neo4j = {
            name.replace("NUCLEATE", "PEER"): each for name, each in servers.env.items() if "NEO4J" in name
        }
        yield stack.enter_context(
            _peer("Graphiti with a stub model", ["benchmarks.peers.graphiti_runner"], neo4j)
        )


@contextmanager
def _peer(name: str, arguments: Sequence[str], settings: Mapping[str, str]) -> Iterator[Peer]:
    with ExitStack() as stack:
        with _on_any_core():
            python, address = peers_python(), stack.enter_context(stub())
        env = {
            **{each: os.environ[each] for each in INHERITED if each in os.environ},
            **QUIET,
            **settings,
            "HOME": stack.enter_context(TemporaryDirectory()),
            "OPENAI_BASE_URL": address,
            "OPENAI_API_KEY": "stub",
        }
        yield Peer(name, *stack.enter_context(_piped([str(python), "-m", *arguments], env)))


@contextmanager
def _piped(command: Sequence[str], env: Mapping[str, str]) -> Iterator[tuple[IO[str], IO[str]]]:
    """A process that ends when its standard input does."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=ROOT, env=env, stdin=pipe, stdout=pipe, text=True) as process:
        assert process.stdin
        assert process.stdout
        yield process.stdin, process.stdout


@contextmanager
def _on_any_core() -> Iterator[None]:
    """What starts here is not held to the benchmark's one core: a model or a database would run elsewhere."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, os.sched_getaffinity(os.getppid()))
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)
