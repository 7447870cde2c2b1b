"""What a benchmark reports."""

import statistics
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from time import perf_counter
from typing import NamedTuple, TypeVar

T = TypeVar("T")

MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024
"""The unit of `ru_maxrss`."""

HITS = 10
"""How many results every search is asked for."""

UNANSWERED_SHARE = 0.2
"""Questions are made of a message's words, whatever they are, so a search may rightly decline a few."""

HEADING = "| Measure | Nucleate | Baseline | Nucleate ÷ baseline |\n|---|---|---|---|"


class Figure(NamedTuple):
    """A measure beside one baseline. For several baselines, yield one after another under the same name."""

    name: str
    unit: str
    value: float
    baseline: float
    baseline_name: str


def in_new_process(work: Callable[[], T]) -> T:
    """Run it in a process that has loaded nothing, and whose peak memory owes nothing to this one."""
    with ProcessPoolExecutor(1, get_context("forkserver")) as process:
        return process.submit(work).result()


def seconds_for(work: Callable[[], object]) -> float:
    started = perf_counter()
    work()
    return perf_counter() - started


def seconds_to_answer(search: Callable[[str], Sequence[object]], questions: Sequence[str]) -> list[float]:
    """The time of each search that found something. Too many that find nothing stop the benchmark."""
    seconds = []
    for question in questions:
        started = perf_counter()
        if search(question):
            seconds.append(perf_counter() - started)
    if (unanswered := len(questions) - len(seconds)) > UNANSWERED_SHARE * len(questions):
        raise SystemExit(f"A search found nothing for {unanswered} of {len(questions)} stored phrases.")
    return seconds


def percentile(values: Sequence[float], rank: int) -> float:
    return statistics.quantiles(values, n=100, method="inclusive")[rank - 1]


def rows(figures: Iterable[Figure]) -> Iterator[str]:
    """The lines of a Markdown table under `HEADING`."""
    above = ""
    for each in figures:
        ours = f"{each.name} | {_number(each.value)} {each.unit}"
        theirs = f"{_number(each.baseline)} ({each.baseline_name})"
        yield f"| {'|' if ours == above else ours} | {theirs} | {_ratio(each.value, each.baseline)} |"
        above = ours


def _ratio(value: float, baseline: float) -> str:
    if not (value and baseline):
        return ""
    return _number(value / baseline) if value >= baseline else f"1/{_number(baseline / value)}"


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
