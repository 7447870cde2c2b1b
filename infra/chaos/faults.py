"""The faults. Each returns at the moment that it ends, from which recovery is timed."""

import signal
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from subprocess import TimeoutExpired
from typing import Literal

from infra.chaos.arena import Arena, StuckError
from infra.chaos.crew import Member
from infra.chaos.load import SPACES
from infra.chaos.wire import Trap, has_signals, is_refold_slice
from nucleate.graph.core.ids import event_node_id

LONGEST_OUTAGE_SECONDS = 3


def _anyone(arena: Arena) -> Member:
    return arena.chance.choice(arena.crew.members)


def _caught_refolding(arena: Arena) -> tuple[str, Trap, Member]:
    """A worker whose commit of one slice of a refold is held up on its way to Neo4j."""
    trap, space = arena.crew.set_trap(Trap(is_refold_slice, "hold")), arena.chance.choice(SPACES)
    arena.load.add(space, type="rebuild")
    arena.wait("a refold to begin", trap.sprung.is_set)
    return space, trap, arena.crew.caught_by(trap)


def kill_worker(arena: Arena) -> None:
    arena.crew.kill(_anyone(arena))


def kill_in_refold(arena: Arena) -> None:
    _, trap, member = _caught_refolding(arena)
    arena.crew.kill(member)
    trap.released.set()


def freeze_worker(arena: Arena) -> None:
    """For less than its session as often as for more."""
    member = _anyone(arena)
    member.process.send_signal(signal.SIGSTOP)
    time.sleep(arena.plan.failover_seconds * arena.chance.uniform(0.5, 1.5))
    member.process.send_signal(signal.SIGCONT)


def freeze_in_commit(arena: Arena) -> None:
    """Its commit reaches Neo4j only after another worker has finished that work, and gone on."""
    space, trap, member = _caught_refolding(arena)
    member.process.send_signal(signal.SIGSTOP)
    arena.wait("another worker to finish the refold", lambda: not arena.store.metas([space])[0].refolding)
    later = {space: [event_node_id(arena.load.add(space, text="I need to thaw the freezer"))]}
    arena.wait("it to fold a later event", lambda: arena.store.known(later))
    trap.released.set()
    arena.wait("the late commit's answer", trap.finished.is_set)
    member.process.send_signal(signal.SIGCONT)


def join(arena: Arena) -> None:
    if len(arena.crew.members) > arena.plan.workers:
        leave(arena)
    member = arena.crew.start()
    arena.wait("a worker to join", lambda: "Working on" in member.log.read_text())


def leave(arena: Arena) -> None:
    member = _anyone(arena)
    member.process.terminate()
    with suppress(TimeoutExpired):
        member.process.wait(arena.plan.timeout_seconds)
    if member.process.returncode != 0:
        raise StuckError(f"A worker did not stop cleanly on SIGTERM. Its log is {member.log}.")
    arena.crew.kill(member)


def kill_server(name: str, arena: Arena) -> None:
    server = getattr(arena.servers, name)
    server.kill()
    time.sleep(arena.chance.uniform(0, LONGEST_OUTAGE_SECONDS))
    server.start()


def flush_redis(arena: Arena) -> None:
    arena.redis.flushall()


def cut(action: Literal["cut request", "cut answer"], arena: Arena) -> None:
    trap = arena.crew.set_trap(Trap(has_signals, action))
    arena.load.add(f"cut {arena.chance.getrandbits(32)}", text="I need to mend the cable")
    arena.wait("a commit to cut", trap.finished.is_set)


def poison(arena: Arena) -> None:
    before = len(arena.load.poisons)
    arena.load.poison(arena.chance.choice(SPACES))
    arena.wait("the poison to be sent", lambda: len(arena.load.poisons) > before)


FAULTS: dict[str, Callable[[Arena], None]] = {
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
