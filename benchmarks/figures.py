"""What a benchmark reports."""

import statistics
from collections.abc import Callable, Iterable, Iterator, Sequence
from time import perf_counter
from typing import NamedTuple

HEADING = "| Measure | Nucleate | Baseline | Nucleate ÷ baseline |\n|---|---|---|---|"


class Figure(NamedTuple):
    """A measure beside one baseline. For several baselines, yield one after another under the same name."""

    name: str
    unit: str
    value: float
    baseline: float
    baseline_name: str


def seconds_for(work: Callable[[], object]) -> float:
    started = perf_counter()
    work()
    return perf_counter() - started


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
