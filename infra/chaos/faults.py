"""The faults. Each returns at the moment that it ends, from which recovery is timed."""

import signal
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from subprocess import TimeoutExpired
from typing import Literal

from infra.chaos.cluster import ChaosCluster, StuckError, WorkerProcess
from infra.chaos.load import SPACES
from infra.chaos.proxy import Trap, has_signals, is_refold_slice
from nucleate.graph.core.ids import event_node_id

LONGEST_OUTAGE_SECONDS = 3


def _anyone(cluster: ChaosCluster) -> WorkerProcess:
    return cluster.random.choice(cluster.workers.running)


def _caught_refolding(cluster: ChaosCluster) -> tuple[str, Trap, WorkerProcess]:
    """A worker whose commit of one slice of a refold is held up on its way to Neo4j."""
    trap, space = cluster.workers.set_trap(Trap(is_refold_slice, "hold")), cluster.random.choice(SPACES)
    cluster.load.add(space, type="rebuild")
    cluster.wait("a refold to begin", trap.sprung.is_set)
    return space, trap, cluster.workers.caught_by(trap)


def kill_worker(cluster: ChaosCluster) -> None:
    cluster.workers.kill(_anyone(cluster))


def kill_in_refold(cluster: ChaosCluster) -> None:
    _, trap, worker = _caught_refolding(cluster)
    cluster.workers.kill(worker)
    trap.released.set()


def freeze_worker(cluster: ChaosCluster) -> None:
    """For less than its session as often as for more."""
    worker = _anyone(cluster)
    worker.process.send_signal(signal.SIGSTOP)
    time.sleep(cluster.plan.failover_seconds * cluster.random.uniform(0.5, 1.5))
    worker.process.send_signal(signal.SIGCONT)


def freeze_in_commit(cluster: ChaosCluster) -> None:
    """Its commit reaches Neo4j only after another worker has finished that work, and gone on."""
    space, trap, worker = _caught_refolding(cluster)
    worker.process.send_signal(signal.SIGSTOP)
    cluster.wait("another worker to finish the refold", lambda: not cluster.store.metas([space])[0].refolding)
    later = {space: [event_node_id(cluster.load.add(space, text="I need to thaw the freezer"))]}
    cluster.wait("it to fold a later event", lambda: cluster.store.known(later))
    trap.released.set()
    cluster.wait("the late commit's answer", trap.finished.is_set)
    worker.process.send_signal(signal.SIGCONT)


def join(cluster: ChaosCluster) -> None:
    if len(cluster.workers.running) > cluster.plan.workers:
        leave(cluster)
    worker = cluster.workers.start()
    cluster.wait("a worker to join", lambda: "Working on" in worker.log.read_text())


def leave(cluster: ChaosCluster) -> None:
    worker = _anyone(cluster)
    worker.process.terminate()
    with suppress(TimeoutExpired):
        worker.process.wait(cluster.plan.timeout_seconds)
    if worker.process.returncode != 0:
        raise StuckError(f"A worker did not stop cleanly on SIGTERM. Its log is {worker.log}.")
    cluster.workers.kill(worker)


def kill_server(name: str, cluster: ChaosCluster) -> None:
    server = getattr(cluster.servers, name)
    server.kill()
    time.sleep(cluster.random.uniform(0, LONGEST_OUTAGE_SECONDS))
    server.start()


def flush_redis(cluster: ChaosCluster) -> None:
    cluster.redis.flushall()


def cut(action: Literal["cut request", "cut answer"], cluster: ChaosCluster) -> None:
    trap = cluster.workers.set_trap(Trap(has_signals, action))
    cluster.load.add(f"cut {cluster.random.getrandbits(32)}", text="I need to mend the cable")
    cluster.wait("a commit to cut", trap.finished.is_set)


def poison(cluster: ChaosCluster) -> None:
    before = len(cluster.load.poisons)
    cluster.load.poison(cluster.random.choice(SPACES))
    cluster.wait("the poison to be sent", lambda: len(cluster.load.poisons) > before)


FAULTS: dict[str, Callable[[ChaosCluster], None]] = {
    "kill-worker": kill_worker,
    "kill-in-refold": kill_in_refold,
    "freeze-worker": freeze_worker,
    "freeze-in-commit": freeze_in_commit,
    "join": join,
    "leave": leave,
    "kill-kafka": partial(kill_server, "kafka"),
    "kill-neo4j": partial(kill_server, "neo4j"),
    "kill-redis": partial(kill_server, "redis"),
    "flush-redis": flush_redis,
    "cut-commit": partial(cut, "cut request"),
    "cut-commit-answer": partial(cut, "cut answer"),
    "poison": poison,
}
