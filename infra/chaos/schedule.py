"""Running a schedule."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from infra.chaos.checks import Checks, has_every_snapshot, is_quiet
from infra.chaos.cluster import ChaosCluster, Plan, StuckError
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


def shuffled_rounds(kinds: Sequence[str], seed: int) -> Iterator[str]:
    """Every kind once, in a new order each time round."""
    random = Random(seed)
    while True:
        yield from random.sample(kinds, len(kinds))


def run(
    servers: Servers, plan: Plan, faults: Iterable[str], folder: Path, report: Callable[[str], object]
) -> Result:
    """It needs an empty Neo4j."""
    result = Result()
    with ExitStack() as stack:
        cluster = ChaosCluster(servers, plan, folder, stack)
        try:
            _inject_faults(cluster, faults, result, report)
            cluster.load.stop(plan.timeout_seconds)
            cluster.wait("the cluster to go quiet", lambda: is_quiet(cluster))
        except StuckError as error:
            result.failures.append(f"stuck: {error}")
            cluster.load.stop(plan.timeout_seconds)
        cluster.workers.close()
        checks = Checks(cluster)
        result.failures += checks.failures()
        result.events, result.timers = (
            sum(map(len, cluster.load.acknowledged.values())),
            len(cluster.load.timers),
        )
        result.signals = len(set(checks.records))
        result.repeats = len(checks.records) - result.signals
    return result


def _inject_faults(
    cluster: ChaosCluster, faults: Iterable[str], result: Result, report: Callable[[str], object]
) -> None:
    cluster.start_workers()
    cluster.load.start()
    cluster.probe()
    for number, kind in enumerate(faults, 1):
        cluster.start_workers()
        FAULTS[kind](cluster)
        ended = time.monotonic()
        cluster.probe()
        cluster.wait("every snapshot", lambda: has_every_snapshot(cluster))
        result.recoveries[kind].append(time.monotonic() - ended)
        report(f"{number:4} {kind}: recovered in {result.recoveries[kind][-1]:.1f} s")
