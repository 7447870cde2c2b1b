"""Run the benchmarks, each in a process of its own, and print a Markdown table."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.figures import HEADING, rows
from benchmarks.suite import NAMES, measure


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(NAMES)}; by default, all")
    parser.add_argument("--conversations", type=Path, help='a folder of JSON files: {"events": [...]}')
    parser.add_argument("--scale", type=float, default=1, help="shrink the cluster's benchmarks, as by 0.1")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(f"there is no benchmark {min(unknown)!r}; choose from {', '.join(NAMES)}")
    print(HEADING)
    for name in arguments.names or NAMES:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            for row in rows(process.submit(measure, name, arguments.conversations, arguments.scale).result()):
                print(row, flush=True)


if __name__ == "__main__":
    main()
