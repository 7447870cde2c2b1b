"""Run the benchmarks, each in a process of its own, and print a Markdown table."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.suite import NAMES, measure


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(NAMES)}; by default, all")
    parser.add_argument("--conversations", type=Path, help='a folder of JSON files: {"events": [...]}')
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(f"there is no benchmark {min(unknown)!r}; choose from {', '.join(NAMES)}")
    print("| Measure | Nucleate | Baseline |\n|---|---|---|")
    for name in arguments.names or NAMES:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            for each in process.submit(measure, name, arguments.conversations).result():
                ours, baseline = f"{_number(each.value)} {each.unit}", _number(each.baseline)
                print(f"| {each.name} | {ours} | {baseline} ({each.baseline_name}) |", flush=True)


if __name__ == "__main__":
    main()
