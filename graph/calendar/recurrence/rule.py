"""Read an RRULE, filling in what it leaves to DTSTART."""

import re
from bisect import bisect_left
from calendar import isleap
from datetime import MAXYEAR, date, datetime
from functools import cache, lru_cache
from typing import NamedTuple

from dateutil.rrule import YEARLY, rrule, weekday

from nucleate.graph.calendar.recurrence.clocks import DAY_SECONDS, to_seconds
from nucleate.schemas.moments import LAST_YEAR

FRUITLESS_PERIODS = 1000
"""A rule ends after this many empty periods in a row. Below DAILY, a whole day is one period."""

COUNTED_DAYS = 10_000
"""A COUNT that is not used up after this many matching days and empty periods is ignored."""

CALENDAR_CYCLE_YEARS = 41
"""So many years in a row hold a common and a leap year that start on each weekday."""

CACHED_RULES = 1024
CACHED_YEARS = 2048

LAST_DAY = date(LAST_YEAR, 12, 31).toordinal()
MODEL_YEARS = range(2001, 2029)
MONTH_WEEKS, YEAR_WEEKS = 5, 53

PERIOD_SECONDS = {
    "SECONDLY": 1,
    "MINUTELY": 60,
    "HOURLY": 3600,
    "DAILY": DAY_SECONDS,
    "WEEKLY": 7 * DAY_SECONDS,
}
PERIOD_MONTHS = {"MONTHLY": 1, "YEARLY": 12}
WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
RANGES = {
    "BYSECOND": range(61),
    "BYMINUTE": range(60),
    "BYHOUR": range(24),
    "BYMONTH": range(1, 13),
    "BYMONTHDAY": range(-31, 32),
    "BYYEARDAY": range(-366, 367),
    "BYWEEKNO": range(-53, 54),
    "BYSETPOS": range(-366, 367),
}
PARTS = {"FREQ", "INTERVAL", "COUNT", "UNTIL", "WKST", "BYDAY", *RANGES}
IDLE_PARTS = re.compile(r"X-.*|RSCALE=GREGORIAN|SKIP=OMIT|COUNT=(?:0|-1)|\w*=?")
"""Parts that change nothing. Some programs write a count of 0 or -1 for "no count"."""


class DayFilter(NamedTuple):
    months: frozenset[int]
    month_days: frozenset[int]
    year_days: frozenset[int]
    weeks: frozenset[int]
    weekdays: frozenset[tuple[int, int]]
    """Each as (weekday, nth), where an nth of 0 means every one."""

    week_start: int


def first_day_from(allowed: DayFilter, day: int) -> int | None:
    """Days are ordinals, here and below."""
    year = _year_of(day)
    for later in range(year, min(year + CALENDAR_CYCLE_YEARS, LAST_YEAR) + 1):
        new_year, days = _in_year(allowed, later)
        if days and new_year + days[-1] >= day:
            return new_year + days[bisect_left(days, day - new_year)]
    return None


def days_within(allowed: DayFilter, span: range) -> list[int]:
    found: list[int] = []
    for year in range(_year_of(span.start), _year_of(span.stop - 1) + 1):
        new_year, days = _in_year(allowed, year)
        low, high = bisect_left(days, span.start - new_year), bisect_left(days, span.stop - new_year)
        found += [new_year + day for day in days[low:high]]
    return found


def _in_year(allowed: DayFilter, year: int) -> tuple[int, tuple[int, ...]]:
    new_year, model = _calendar(year, bool(allowed.weeks))
    return new_year, _days_of_year(allowed, model)


def _year_of(day: int) -> int:
    return date.fromordinal(day).year


@cache
def _calendar(year: int, numbers_weeks: bool) -> tuple[int, int]:
    """The year's first day, and the year that stands for all with the same calendar."""
    return date(year, 1, 1).toordinal(), _models(numbers_weeks)[_kind(year, numbers_weeks)]


@cache
def _models(numbers_weeks: bool) -> dict[tuple[int, bool, bool], int]:
    return {_kind(year, numbers_weeks): year for year in MODEL_YEARS}


def _kind(year: int, numbers_weeks: bool) -> tuple[int, bool, bool]:
    # January's first days can belong to the last week of the year before.
    return date(year, 1, 1).weekday(), isleap(year), numbers_weeks and isleap(year - 1)


@lru_cache(CACHED_YEARS)
def _days_of_year(allowed: DayFilter, year: int) -> tuple[int, ...]:
    new_year = datetime.fromordinal(date(year, 1, 1).toordinal())
    # dateutil raises IndexError for an nth that cannot exist.
    most = MONTH_WEEKS if allowed.months else YEAR_WEEKS
    every = [weekday(day) for day, nth in allowed.weekdays if not nth]
    numbered = [weekday(day, nth) for day, nth in allowed.weekdays if 0 < abs(nth) <= most]
    # Given both sorts at once, dateutil wants a day to match both.
    days = {
        (day - new_year).days
        for weekdays in filter(None, (every, numbered))
        for day in rrule(
            YEARLY,
            new_year,
            interval=MAXYEAR,
            wkst=allowed.week_start,
            bymonth=allowed.months or None,
            bymonthday=allowed.month_days or None,
            byyearday=allowed.year_days or None,
            byweekno=allowed.weeks or None,
            byweekday=weekdays,
        )
    }
    return tuple(sorted(days))


class RecurrenceRule(NamedTuple):
    first: int
    """DTSTART, in wall-clock seconds."""

    frequency: str
    interval: int
    total: int | None
    """COUNT. A tuple already has a `count`."""

    until: date | None
    days: DayFilter
    hours: frozenset[int]
    minutes: frozenset[int]
    seconds: frozenset[int]
    positions: frozenset[int]
    is_even: bool
    """Whether its starts are all equally far apart on the wall clock."""


@lru_cache(CACHED_RULES)
def read_rule(text: str, first: datetime) -> RecurrenceRule | None:
    """Return None for a rule that cannot be read. `first` is a wall-clock time without a zone."""
    try:
        return _rule(parts_of("".join(text.upper().split()).removeprefix("RRULE:")), first)
    except ValueError:
        return None


def parts_of(text: str) -> dict[str, str]:
    """By name, less the idle ones. The text is in upper case and has no spaces."""
    parts = (part.partition("=") for part in text.split(";") if not IDLE_PARTS.fullmatch(part))
    return {name: value for name, _, value in parts}


def _rule(parts: dict[str, str], first: datetime) -> RecurrenceRule:
    frequency = parts.get("FREQ", "")
    if frequency not in PERIOD_SECONDS | PERIOD_MONTHS or not parts.keys() <= PARTS:
        raise ValueError(parts)
    period = PERIOD_SECONDS.get(frequency, DAY_SECONDS)

    def clock(name: str, unit: int, values: int, own: int) -> frozenset[int]:
        # A leap second is read as the one before it.
        stated = frozenset(min(value, values - 1) for value in _numbers(parts, name))
        return stated or frozenset(range(values) if period <= unit else [own])

    return RecurrenceRule(
        first=to_seconds(first),
        frequency=frequency,
        interval=_positive(parts.get("INTERVAL", "1")),
        total=_positive(parts["COUNT"]) if "COUNT" in parts else None,
        until=_until(parts["UNTIL"]) if "UNTIL" in parts else None,
        days=_days(parts, first),
        hours=clock("BYHOUR", 3600, 24, first.hour),
        minutes=clock("BYMINUTE", 60, 60, first.minute),
        seconds=clock("BYSECOND", 1, 60, first.second),
        positions=_numbers(parts, "BYSETPOS"),
        is_even=frequency in PERIOD_SECONDS and not any(name.startswith("BY") for name in parts),
    )


def _days(parts: dict[str, str], first: datetime) -> DayFilter:
    frequency = parts["FREQ"]
    months, month_days = _numbers(parts, "BYMONTH"), _numbers(parts, "BYMONTHDAY")
    weekdays = frozenset(_weekday(text, frequency) for text in parts.get("BYDAY", "").split(",") if text)
    if not parts.keys() & {"BYDAY", "BYMONTHDAY", "BYYEARDAY", "BYWEEKNO"}:
        if frequency == "YEARLY":
            months = months or frozenset([first.month])
        if frequency in PERIOD_MONTHS:
            month_days = frozenset([first.day])
        if frequency == "WEEKLY":
            weekdays = frozenset([(first.weekday(), 0)])
    return DayFilter(
        # Naming the months makes "2TU" count within each of them, not within the year.
        months=months or frozenset(RANGES["BYMONTH"] if frequency == "MONTHLY" else ()),
        month_days=month_days,
        year_days=_numbers(parts, "BYYEARDAY"),
        weeks=_numbers(parts, "BYWEEKNO"),
        weekdays=weekdays or frozenset((day, 0) for day in range(len(WEEKDAYS))),
        week_start=WEEKDAYS.index(parts.get("WKST", "MO")),
    )


def _weekday(text: str, frequency: str) -> tuple[int, int]:
    nth = int(text[:-2] or 0)
    return WEEKDAYS.index(text[-2:]), nth if frequency in PERIOD_MONTHS else 0


def _numbers(parts: dict[str, str], name: str) -> frozenset[int]:
    numbers = frozenset(int(text) for text in parts.get(name, "").split(",") if text)
    allowed = RANGES[name]
    if any(number not in allowed for number in numbers) or (allowed.start < 0 and 0 in numbers):
        raise ValueError(name)
    return numbers


def _positive(text: str) -> int:
    if (number := int(text)) < 1:
        raise ValueError(text)
    return number


def _until(text: str) -> date:
    day = text.rstrip("TZ")
    return date.fromisoformat(day) if len(day) <= len("2025-06-09") else datetime.fromisoformat(text)
