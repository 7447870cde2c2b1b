"""Running a schedule."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from infra.chaos.arena import Arena, Plan, StuckError, arena_on
from infra.chaos.checks import Checks, has_every_snapshot, is_quiet
from infra.chaos.faults import FAULTS
from infra.servers import Servers


@dataclass
class Result:
    recoveries: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    """For each kind of fault, the seconds from each one's end until new events passed through again."""

    failures: list[str] = field(default_factory=list)
    events: int = 0
    timers: int = 0
    signals: int = 0
    repeats: int = 0


def dealt(kinds: Sequence[str], seed: int) -> Iterator[str]:
    """Every kind once, in a new order each time round."""
    chance = Random(seed)
    while True:
        yield from chance.sample(kinds, len(kinds))


def run(
    servers: Servers, plan: Plan, faults: Iterable[str], folder: Path, tell: Callable[[str], object]
) -> Result:
    """It needs an empty Neo4j."""
    result = Result()
    with arena_on(servers, plan, folder) as arena:
        try:
            _inflict(arena, faults, result, tell)
            arena.load.stop(plan.timeout_seconds)
            arena.wait("the cluster to go quiet", lambda: is_quiet(arena))
        except StuckError as error:
            result.failures.append(f"stuck: {error}")
            arena.load.stop(plan.timeout_seconds)
        arena.crew.close()
        checks = Checks(arena)
        result.failures += checks.failures()
        result.events, result.timers = sum(map(len, arena.load.acknowledged.values())), len(arena.load.timers)
        result.signals = len(set(checks.records))
        result.repeats = len(checks.records) - result.signals
    return result


def _inflict(arena: Arena, faults: Iterable[str], result: Result, tell: Callable[[str], object]) -> None:
    arena.staff()
    arena.load.start()
    arena.probe()
    for number, kind in enumerate(faults, 1):
        arena.staff()
        FAULTS[kind](arena)
        ended = time.monotonic()
        arena.probe()
        arena.wait("every snapshot", lambda: has_every_snapshot(arena))
        result.recoveries[kind].append(time.monotonic() - ended)
        tell(f"{number:4} {kind}: recovered in {result.recoveries[kind][-1]:.1f} s")
