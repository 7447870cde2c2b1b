"""Finding the days that a rule allows. dateutil expands one year of each calendar layout, once."""

from bisect import bisect_left
from calendar import isleap
from datetime import MAXYEAR, date, datetime
from functools import cache, lru_cache
from typing import NamedTuple

from dateutil.rrule import YEARLY, rrule, weekday

from nucleate.schemas.moments import LAST_YEAR

CALENDAR_CYCLE_YEARS = 41
"""So many years in a row hold a common and a leap year that start on each weekday."""
CACHED_YEARS = 2048
MODEL_YEARS = range(2001, 2029)
MONTH_WEEKS, YEAR_WEEKS = 5, 53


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
