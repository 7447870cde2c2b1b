"""Inflict faults on a cluster under load, and check what it stored and sent. It starts servers of its own."""

import argparse
import os
import shutil
import signal
import sys
import time
from itertools import islice, takewhile
from pathlib import Path
from statistics import median
from tempfile import mkdtemp

from infra.chaos.cluster import Plan
from infra.chaos.faults import FAULTS
from infra.chaos.schedule import Result, run, shuffled_rounds
from infra.chaos.worker import GUARDS
from infra.commands import announce
from infra.servers import running
from nucleate.cli.logs import quieten_libraries

TARGET_SECONDS = 15
KEPT_SETTINGS = {"NUCLEATE_DOCKER", "NUCLEATE_CACHE", "NUCLEATE_MODEL", "NUCLEATE_ENCODER"}


def parser() -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(prog="python -m infra.chaos", description=__doc__)
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--faults", type=int, default=8 * len(FAULTS), help="how many (%(default)s)")
    options.add_argument("--minutes", type=float, default=60, help="begin no fault after this (%(default)s)")
    options.add_argument("--kinds", nargs="+", choices=FAULTS, default=list(FAULTS), metavar="KIND")
    options.add_argument("--rate", type=float, default=Plan.rate, help="events a second (%(default)s)")
    options.add_argument("--without", choices=GUARDS, help="take a guard away, to see the checks fail")
    return options


def report(result: Result) -> None:
    print(f"\n| Fault | Times | Median recovery | Worst | Over {TARGET_SECONDS} s |\n|---|---|---|---|---|")
    for kind in filter(result.recoveries.get, FAULTS):
        times = result.recoveries[kind]
        late = sum(each > TARGET_SECONDS for each in times)
        print(f"| `{kind}` | {len(times)} | {median(times):.1f} s | {max(times):.1f} s | {late} |")
    faults = sum(map(len, result.recoveries.values()))
    print(
        f"\n{faults} faults, {result.events:,} events, {result.timers:,} timers, "
        f"{result.signals:,} signals and {result.repeats:,} exact repeats."
    )
    print("\n".join(result.failures) or "Every check passed.")


def main() -> int:
    options, folder = parser().parse_args(), Path(mkdtemp(prefix="nucleate-chaos-"))
    # The developer's own cluster, key and sources stay out of reach.
    for name in [each for each in os.environ if each.startswith("NUCLEATE_") and each not in KEPT_SETTINGS]:
        del os.environ[name]
    os.environ["NUCLEATE_CONFIG"] = os.devnull
    quieten_libraries()
    announce(f"Starting servers in {folder}")
    with running(folder / "servers") as servers:
        deadline = time.monotonic() + 60 * options.minutes
        faults = islice(shuffled_rounds(options.kinds, options.seed), options.faults)
        plan = Plan(options.seed, rate=options.rate, without=options.without)
        result = run(
            servers, plan, takewhile(lambda _: time.monotonic() < deadline, faults), folder, announce
        )
    report(result)
    if result.failures:
        announce(f"The workers' logs and the servers' data are kept in {folder}.")
        return 1
    shutil.rmtree(folder)
    return 0


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.exit(main())
