"""Find the day or the days that a meaning names."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date, timedelta
from functools import cache
from importlib.resources import files
from typing import TypeVar

from nucleate.language.times.gregorian import (
    DAY,
    FRIDAY,
    SATURDAY,
    SUNDAY,
    Days,
    add_length,
    add_months,
    add_workdays,
    in_week_of,
    month_start,
    nth_weekday,
    one_day,
    period,
    seek_weekday,
)
from nucleate.language.times.holidays import HOLIDAYS
from nucleate.language.times.meaning import Meaning, Standpoint

_YEARS_SEARCHED = 9
"""Enough to reach a 29 February across a century."""
_MONTHS_SEARCHED = 36
"""Enough to reach a 31st on any weekday."""
_DIRECTIONS = {"next": 1, "coming": 1, "last": -1, "past": -1}


_Key = TypeVar("_Key")

MONTH_FIRST_COUNTRIES = frozenset(("US", "CA", "PH", "PR", "GU", "CN", "JP", "KR", "TW"))


def find_days(said: Meaning, point: Standpoint, *, today_counts: bool | None) -> Days:
    """`today_counts` tells whether the time of day that was said, if any, is on the right side of now."""
    days = _anchor(said, point, today_counts)
    if said.end_day is not None:
        last = month_start(days.first, said.end_day < days.first.day).replace(day=said.end_day)
        days = Days(days.first, last + DAY, "day")
    if said.toward is not None:
        return one_day(seek_weekday(days.first + said.sign * DAY, said.toward, said.sign))
    if said.enclosing:
        return period(days.first, said.enclosing)
    if said.length is None:
        return days
    day = add_length(days.first, said.length, said.sign)
    if said.weekday is not None and (said.from_now or days.first.weekday() != said.weekday):
        day = in_week_of(day, said.weekday)
    return one_day(day)


def _anchor(said: Meaning, point: Standpoint, today_counts: bool | None) -> Days:
    today = point.now.date()
    if said.days is not None or said.from_now:
        return one_day(today + timedelta(said.days or 0))
    if said.holiday or said.month is not None or said.quarter or said.year is not None:
        return _in_some_year(said, point)
    if said.unit:
        return _in_period(said, point)
    if said.day is not None or said.nth is not None:
        skipped = today_counts is False and said.weekday is None
        return _day_of_some_month(said, point.origin + point.direction * DAY * skipped, point.direction)
    if said.weekday is not None:
        return one_day(_weekday(said.weekday, said.which, point, bool(today_counts)))
    return one_day(point.origin)


def _weekday(weekday: int, which: str | None, point: Standpoint, today_counts: bool) -> date:
    today = point.now.date()
    if which in ("next", "last"):
        return in_week_of(today, weekday) + timedelta(7 * _DIRECTIONS[which])
    if which == "this":
        return seek_weekday(today, weekday, point.direction)
    direction = _DIRECTIONS.get(which or "", point.direction)
    skipped = which is not None or not today_counts
    return seek_weekday(point.origin + direction * DAY * skipped, weekday, direction)


def _day_of_some_month(said: Meaning, origin: date, direction: int) -> Days:
    months = (month_start(origin, direction * n) for n in range(_MONTHS_SEARCHED))
    for days in possible(lambda month: in_month(said, month), months):
        if _reaches(days, origin, direction) and said.weekday in (None, days.first.weekday()):
            return days
    raise ValueError("no month has such a day")


def _in_some_year(said: Meaning, point: Standpoint) -> Days:
    today, origin = point.now.date(), point.origin
    if said.year is not None:
        return in_year(said, said.year, today)
    if said.unit == "year":
        return in_year(said, today.year + said.shift, today)
    direction = _DIRECTIONS.get(said.which or "", point.direction)
    years = (origin.year + direction * n for n in range(_YEARS_SEARCHED))
    for days in possible(lambda year: in_year(said, year, today), years):
        current = days.first <= origin < days.stop and said.which in ("next", "last")
        if _reaches(days, origin, direction) and not current:
            return _on_named_weekday(said, days, origin, direction)
    raise ValueError("no year has such a day")


def _on_named_weekday(said: Meaning, days: Days, origin: date, direction: int) -> Days:
    """A weekday beside a date tells its year better than a preference does."""
    if said.weekday in (None, days.first.weekday()) or said.length or said.day is None:
        return days
    others = possible(lambda year: in_year(said, year, origin), [days.first.year - direction])
    return next((other for other in others if other.first.weekday() == said.weekday), days)


def in_year(said: Meaning, year: int, today: date) -> Days:
    if said.holiday:
        return one_day(HOLIDAYS[said.holiday](year))
    if said.month is not None:
        return in_month(said, date(year, said.month, 1))
    if said.quarter:
        return _edge(period(date(year, 3 * said.quarter, 1), "quarter"), said.edge, today)
    return _edge(period(date(year, 1, 1), "year"), said.edge, today)


def in_month(said: Meaning, month: date) -> Days:
    """Raises ValueError where the month has no such day."""
    if said.day is not None:
        return one_day(month.replace(day=said.day))
    whole = period(month, "month")
    if said.nth is None:
        return _edge(whole, said.edge, month)
    days = _nth(said, said.nth, whole)
    if days.first >= whole.stop:
        raise ValueError("the month is too short")
    return days


def _nth(said: Meaning, nth: int, whole: Days) -> Days:
    if said.weekday is not None:
        return one_day(nth_weekday(whole.first if nth > 0 else whole.stop - DAY, nth, said.weekday))
    if said.nth_of == "weekend":
        return period(nth_weekday(whole.first, nth, SATURDAY), "weekend")
    if said.nth_of == "workday":
        return one_day(add_workdays(whole.stop if nth < 0 else whole.first - DAY, nth))
    size = timedelta(7 if said.nth_of == "week" else 1)
    first = whole.stop - size if nth < 0 else whole.first + (nth - 1) * size
    return Days(first, first + size, "week" if said.nth_of == "week" else "day")


def _in_period(said: Meaning, point: Standpoint) -> Days:
    today, unit = point.now.date(), said.unit or ""
    looks_back = unit == "weekend" and point.direction < 0 and not said.shift and today.weekday() < SATURDAY
    days = period(today, unit, said.shift - looks_back)
    if unit == "month":
        return in_month(said, days.first)
    if said.day is not None:
        return _day_of_some_month(said, days.first, 1)
    if said.nth is not None:
        return _nth(said, said.nth, days)
    if said.weekday is not None:
        return one_day(in_week_of(days.first, said.weekday))
    return _edge(days, said.edge, today)


def _edge(days: Days, edge: str | None, today: date) -> Days:
    if edge is None:
        return days
    first, stop = days.first, days.stop
    if (stop - first).days == 7:
        # People who speak of a week's end or middle mean the working week, until that is over.
        over = in_week_of(first, FRIDAY) < today <= in_week_of(first, SUNDAY)
        stop = stop if over else in_week_of(first, SATURDAY)
    size = (stop - first).days
    if edge in ("early", "late"):
        return _third(Days(first, stop, days.grain), edge)
    middle = first + timedelta(14 if days.grain == "month" and size <= 31 else size // 2)
    return one_day({"start": first, "middle": middle, "end": stop - DAY}[edge])


def _third(days: Days, edge: str) -> Days:
    first, stop, grain = days
    if grain == "year":
        early, late = add_months(first, 4), add_months(stop, -4)
    else:
        size = timedelta(max(round((stop - first).days / 3), 1))
        early, late = first + size, stop - size
    grain = "month" if grain == "year" else "week"
    return Days(first, early, grain) if edge == "early" else Days(late, stop, grain)


def _reaches(days: Days, origin: date, direction: int) -> bool:
    return days.stop > origin if direction > 0 else days.first <= origin


def possible(find: Callable[[_Key], Days], keys: Iterable[_Key]) -> Iterator[Days]:
    """The days found in each year or month, passing over those that lack them."""
    for key in keys:
        try:
            yield find(key)
        except ValueError:
            continue


@cache
def _day_first_zones() -> frozenset[str]:
    lines = files("tzdata").joinpath("zoneinfo", "zone.tab").read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    return frozenset(zone for country, _, zone, *_ in rows if country not in MONTH_FIRST_COUNTRIES)


def is_day_first(zone: str | None) -> bool:
    return zone in _day_first_zones()
