"""Which entries may take place in a span, found without expanding any rule.

A series is indexed under the days and the times of day that its rule allows. That may name an entry which
turns out not to take place, and never leaves out one that does.
"""

from calendar import isleap, monthrange
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from heapq import merge
from itertools import product
from typing import NamedTuple

from nucleate.graph.calendar.recurrence.clocks import DAY_SECONDS, EARLIEST, LATEST
from nucleate.graph.calendar.recurrence.days import DayFilter
from nucleate.graph.calendar.recurrence.occurrence import Occurrence, Series
from nucleate.graph.calendar.recurrence.rule import RecurrenceRule
from nucleate.graph.calendar.recurrence.spans import FOREVER, MICROSECOND, Spans, micros
from nucleate.graph.calendar.recurrence.starts import last_wall

SECOND = 1_000_000
DAY = DAY_SECONDS * SECOND
CLOCK_CHANGE = 3 * 3600 * SECOND
"""How much longer than the first an all-day occurrence can be."""

LONGEST_INDEXED_DAYS = 16
"""A series whose occurrences last this long is a candidate for every span after its start."""

MOST_SLOTS = 200
"""A rule with more pairs of a day and a time is indexed under its whole days."""

QUARTER_DAYS, MOST_QUARTERS = 91, 8
"""A series that ends within so many quarters is indexed under each, so that it costs nothing once over."""

DayKey = tuple[str, int, int]
"""The unit, the month or 0 for any month, and the number: ("day", 3, 14), or ("weekday 0", 0, -1)."""


class Slot(NamedTuple):
    start: int
    length: int
    clock: tzinfo | None = None
    """With one, `start` is a time of day on that clock. Without, it is an instant."""

    days: tuple[DayKey, int | None] | None = None
    """On which days, and in which quarter if not in all."""


def slots_of(template: Occurrence, series: Series | None) -> Iterator[Slot]:
    """Yield the slots in which an event, and the series that it starts, can take place."""
    start, length = template.span
    if series is None:
        ranged = template.entry.recurrence_id and template.entry.this_and_future
        yield Slot(start, FOREVER if ranged else length)
        return
    length += CLOCK_CHANGE * template.all_day
    yield from (Slot(micros(each), length) for each in series.listed)
    if not (rule := series.rule):
        return
    if length >= LONGEST_INDEXED_DAYS * DAY:
        yield Slot(start, FOREVER)
        return
    days = _days_allowed(rule.days)
    if not isinstance(first := template.entry.start, datetime):
        times = [0]
    elif len(days) * len(rule.hours) * len(rule.minutes) * len(rule.seconds) > MOST_SLOTS:
        times, length = [0], length + DAY
    else:
        clock_times = product(rule.hours, rule.minutes, rule.seconds)
        times = [(3600 * h + 60 * m + s) * SECOND + first.microsecond for h, m, s in clock_times]
    for key, quarter, time_of_day in product(days, _quarters(rule), times):
        yield Slot(time_of_day, length, series.clock, (key, quarter))


def _days_allowed(days: DayFilter) -> list[DayKey]:
    """A day must fit every part of a rule, so any one part will do: the narrowest is taken."""
    months = days.months if 0 < len(days.months) < 12 else [0]
    if days.year_days:
        return [("day of the year", 0, day) for day in days.year_days]
    if days.month_days:
        return [("day", month, day) for month in months for day in days.month_days]
    # Where no month is named, "20MO" counts within the year.
    weekdays = {(day, nth if days.months else 0) for day, nth in days.weekdays}
    return [(f"weekday {day}", month, nth) for month in months for day, nth in weekdays]


@lru_cache(1024)
def _keys_of(ordinal: int) -> list[tuple[DayKey, int | None]]:
    """Return every key under which a series that takes place on this day can be indexed."""
    day = date.fromordinal(ordinal)
    left, of_year = monthrange(day.year, day.month)[1] - day.day, day.timetuple().tm_yday
    keys = [("day of the year", 0, number) for number in (of_year, of_year - 366 - isleap(day.year))]
    for month in (0, day.month):
        keys += [("day", month, number) for number in (day.day, -1 - left)]
        keys += [(f"weekday {day.weekday()}", month, nth) for nth in (0, (day.day + 6) // 7, -1 - left // 7)]
    return list(product(keys, (None, ordinal // QUARTER_DAYS)))


def _quarters(rule: RecurrenceRule) -> list[int | None]:
    last = last_wall(rule) // DAY_SECONDS
    if rule.until:
        # UNTIL may be written on another clock, up to two dates apart.
        last = min(last, rule.until.toordinal() + 2)
    quarters = range(rule.first // DAY_SECONDS // QUARTER_DAYS, last // QUARTER_DAYS + 1)
    return list(quarters) if len(quarters) <= MOST_QUARTERS else [None]


class Slots:
    """The uids of entries, by their slots."""

    def __init__(self) -> None:
        self._dated: Spans[str] = Spans()
        self._ruled: dict[tuple[tzinfo, int], dict[object, Spans[str]]] = {}
        """By clock and by the most days that a slot runs over, and then by `Slot.days`."""

    def add(self, slot: Slot, uid: str) -> None:
        if slot.clock is None:
            self._dated.add(slot.start, slot.length, uid)
        else:
            by_day = self._ruled.setdefault((slot.clock, slot.length // DAY + 1), {})
            by_day.setdefault(slot.days, Spans()).add(slot.start, slot.length, uid)

    def remove(self, slot: Slot, uid: str) -> None:
        if slot.clock is None:
            self._dated.remove(slot.start, slot.length, uid)
            return
        by_day = self._ruled[slot.clock, slot.length // DAY + 1]
        by_day[slot.days].remove(slot.start, slot.length, uid)
        if not by_day[slot.days]:
            del by_day[slot.days]

    def candidates(self, start: datetime, end: datetime) -> Iterator[tuple[int, str]]:
        """Yield, in order, a time at or before the start of each possible occurrence, with its uid."""
        since, until = micros(start), micros(end)
        found = [self._dated.overlapping(since, until)]
        for (clock, days_long), by_day in self._ruled.items():
            first = max(since // DAY - days_long - 1, EARLIEST.toordinal() - 1)
            for day in range(first, min(until // DAY + 1, LATEST.toordinal()) + 1):
                if indexed := [by_day[key] for key in _keys_of(day) if key in by_day]:
                    early, late = _midnights(day, clock)
                    found += [each.overlapping(since - late, until - early, early) for each in indexed]
        return merge(*found)


def _midnights(ordinal: int, clock: tzinfo) -> list[int]:
    """The instants that a day's times count from, earlier first. They differ if the clocks change on it."""
    edges = (
        datetime.combine(date.fromordinal(ordinal), at, clock) for at in (time(), time.max.replace(fold=1))
    )
    return sorted(ordinal * DAY - (edge.utcoffset() or timedelta()) // MICROSECOND for edge in edges)
