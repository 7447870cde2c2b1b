"""Go through a rule's periods from any day on, without visiting the earlier ones."""

from collections.abc import Iterator
from datetime import date
from itertools import groupby

from nucleate.graph.recurrence.clocks import DAY_SECONDS
from nucleate.graph.recurrence.days import LAST_DAY, days_within, first_day_from
from nucleate.graph.recurrence.rule import PERIOD_MONTHS, PERIOD_SECONDS, Rule
from nucleate.graph.recurrence.times import Times, chosen
from nucleate.schemas.moments import LAST_YEAR

NEVER = range(LAST_DAY + 1, LAST_DAY + 1)


def firings(rule: Rule, since: int) -> Iterator[tuple[int, list[int]]]:
    """Each day with its times, from the start of the period that holds the day `since`.

    An empty period gives one day without times, so that the caller can decide to give up.
    """
    times = Times(rule)
    picks_days = rule.positions and rule.frequency in ("WEEKLY", *PERIOD_MONTHS)
    while day := first_day_from(rule.days, since):
        if (period := _period_from(rule, day)).start > LAST_DAY:
            return
        found = days_within(rule.days, period)
        if picks_days:
            fired = _picked(rule.positions, found, times.on(day))
        else:
            fired = [(one, times.on(one)) for one in found]
        yield from fired or [(period.start, [])]
        since = period.stop


def _picked(positions: frozenset[int], days: list[int], times: list[int]) -> list[tuple[int, list[int]]]:
    by_day = groupby(chosen(positions, len(days) * len(times)), lambda index: index // len(times))
    return [(days[nth], [times[index % len(times)] for index in indexes]) for nth, indexes in by_day]


def _period_from(rule: Rule, day: int) -> range:
    """The days of the first period that INTERVAL keeps and that is not over before `day`."""
    first_day = rule.first // DAY_SECONDS
    if months := PERIOD_MONTHS.get(rule.frequency):
        month = _kept(_month_of(day) // months, _month_of(first_day) // months, rule.interval) * months
        return range(_opening(month), _opening(month + months)) if month // 12 <= LAST_YEAR else NEVER
    if rule.frequency == "WEEKLY":
        # Ordinal 1 is a Monday.
        origin = rule.days.week_start + 1
        start = _kept((day - origin) // 7, (first_day - origin) // 7, rule.interval) * 7 + origin
        return range(start, start + 7)
    seconds = PERIOD_SECONDS[rule.frequency]
    start = _kept(day * DAY_SECONDS // seconds, rule.first // seconds, rule.interval) * seconds // DAY_SECONDS
    return range(start, start + 1)


def _kept(period: int, first: int, interval: int) -> int:
    return period + (first - period) % interval


def _month_of(day: int) -> int:
    found = date.fromordinal(day)
    return found.year * 12 + found.month - 1


def _opening(month: int) -> int:
    return date(month // 12, month % 12 + 1, 1).toordinal()
