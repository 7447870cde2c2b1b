"""A cluster under load, its workers, and the ways to tell whether it is healthy."""

import asyncio
import os
import secrets
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from itertools import count, cycle
from pathlib import Path
from random import Random
from typing import Any

from redis import Redis

from infra.chaos.load import Load
from infra.chaos.proxy import Proxy, Trap
from infra.servers import Servers
from nucleate import Settings, wiring
from nucleate.graph.core.ids import event_node_id
from nucleate.graph.store.errors import StoreUnavailableError
from nucleate.streams.kafka.admin import ensure_topics
from nucleate.streams.kafka.routing import home_partition, partition_name

ROOT = Path(__file__).resolve().parents[2]

PARTITIONS = 4
POLL_SECONDS = 0.1
PROBE_LINES = ("I need to descale the kettle", "descaled the kettle")


class StuckError(Exception):
    """What a schedule waited for did not come about."""


@dataclass(frozen=True)
class Plan:
    seed: int
    workers: int = 2
    rate: float = 15
    """Events a second."""

    failover_seconds: float = 10
    timeout_seconds: float = 120
    without: str | None = None


class ChaosCluster:
    def __init__(self, servers: Servers, plan: Plan, folder: Path, stack: ExitStack) -> None:
        self.servers, self.plan, self.folder, self.random = servers, plan, folder, Random(plan.seed)
        env = servers.env | {
            "NUCLEATE_TOPIC_PREFIX": f"chaos{secrets.token_hex(4)}",
            "NUCLEATE_PARTITIONS": str(PARTITIONS),
            "NUCLEATE_FAILOVER_SECONDS": str(plan.failover_seconds),
            "NUCLEATE_TIMERS": "true",
        }
        named: dict[str, Any] = {name.removeprefix("NUCLEATE_").lower(): value for name, value in env.items()}
        self.settings = Settings(**named)
        self.address = wiring.kafka_address(self.settings)
        asyncio.run(ensure_topics(self.address))
        self.store = stack.enter_context(closing(wiring.open_store(self.settings)))
        self.redis = stack.enter_context(Redis.from_url(env["NUCLEATE_REDIS"]))
        self.workers = stack.enter_context(
            closing(WorkerPool(env, servers.deployment.ports.neo4j, folder, plan.without))
        )
        self.load = Load(self.address, plan.rate, plan.seed)
        stack.callback(self.load.stop, POLL_SECONDS)
        topic = self.address.topics.events
        self.partitions = [
            partition_name(name, each) for name in self.address.topics.inputs for each in range(PARTITIONS)
        ]
        self._lines = cycle(PROBE_LINES)
        self._probes = [
            next(
                name
                for number in count()
                if home_partition(topic, PARTITIONS, name := f"probe {number}") == partition
            )
            for partition in self.partitions[:PARTITIONS]
        ]

    def wait(self, what: str, holds: Callable[[], object]) -> None:
        deadline = time.monotonic() + self.plan.timeout_seconds
        while True:
            with suppress(StoreUnavailableError):
                if holds():
                    return
            if dead := self.workers.dead():
                raise StuckError(f"A worker exited by itself. Its log is {dead[0].log}.")
            if time.monotonic() > deadline:
                raise StuckError(f"Waited {self.plan.timeout_seconds:g} s for {what}.")
            time.sleep(POLL_SECONDS)

    def start_workers(self) -> None:
        """Start workers until there are as many as planned, and wait until each is healthy."""
        while len(self.workers.running) < self.plan.workers:
            self.workers.start()
        self.wait(
            "the workers to start", lambda: all(each.heartbeat.exists() for each in self.workers.running)
        )

    def probe(self) -> None:
        """Return once a new event on each partition is forwarded, folded and relayed, and in its snapshot."""
        line = next(self._lines)
        sent = {space: [event_node_id(self.load.add(space, text=line))] for space in self._probes}
        self.wait(
            "new events to pass through",
            lambda: len(self.store.known(sent)) == len(sent) and self.marked().isdisjoint(sent),
        )

    def marked(self) -> set[str]:
        return {each.space for each in self.store.pending_outbox(self.partitions)[0]}

    def snapshot_key(self, space: str) -> str:
        return f"{self.address.topics.prefix}:snapshot:{space}"


@dataclass
class WorkerProcess:
    process: subprocess.Popen[bytes]
    proxy: Proxy
    log: Path
    heartbeat: Path


class WorkerPool:
    def __init__(self, env: dict[str, str], neo4j_port: int, folder: Path, without: str | None) -> None:
        self._env, self._neo4j_port, self._folder = env, neo4j_port, folder
        self._without = [without] if without else []
        self._started = 0
        self.running: list[WorkerProcess] = []

    def start(self) -> WorkerProcess:
        self._started += 1
        log, heartbeat = (self._folder / f"worker-{self._started}.{kind}" for kind in ("log", "beat"))
        proxy = Proxy(self._neo4j_port)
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
                env=os.environ | self._env | {"NUCLEATE_NEO4J": proxy.url},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        self.running.append(WorkerProcess(process, proxy, log, heartbeat))
        return self.running[-1]

    def kill(self, worker: WorkerProcess) -> None:
        worker.process.kill()
        worker.process.wait()
        worker.proxy.close()
        self.running.remove(worker)

    def set_trap(self, trap: Trap) -> Trap:
        for worker in self.running:
            worker.proxy.trap = trap
        return trap

    def caught_by(self, trap: Trap) -> WorkerProcess:
        return next(worker for worker in self.running if worker.proxy is trap.proxy)

    def dead(self) -> list[WorkerProcess]:
        return [worker for worker in self.running if worker.process.poll() is not None]

    def close(self) -> None:
        for worker in list(self.running):
            self.kill(worker)
