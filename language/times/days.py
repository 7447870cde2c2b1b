"""Find the day or the days that a phrase names."""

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
    DayRange,
    add_length,
    add_workdays,
    holiday_in,
    in_week_of,
    month_start,
    nth_weekday,
    one_day,
    period,
    seek_weekday,
)
from nucleate.language.times.model import Reference, TimeFields

_YEARS_SEARCHED = 9
"""Enough to reach a 29 February across a century."""
_MONTHS_SEARCHED = 36
"""Enough to reach a 31st on any weekday."""
_DIRECTIONS = {"next": 1, "coming": 1, "last": -1, "past": -1}


_Key = TypeVar("_Key")

MONTH_FIRST_COUNTRIES = frozenset(("US", "CA", "PH", "PR", "GU", "CN", "JP", "KR", "TW"))


def find_days(fields: TimeFields, reference: Reference, *, today_counts: bool | None) -> DayRange:
    """`today_counts` tells whether the phrase's time of day, if it has one, is still to come today."""
    days = _anchor(fields, reference, today_counts)
    if fields.end_day is not None:
        last = month_start(days.first, fields.end_day < days.first.day).replace(day=fields.end_day)
        days = DayRange(days.first, last + DAY, "day")
    if fields.toward is not None:
        return one_day(seek_weekday(days.first + fields.sign * DAY, fields.toward, fields.sign))
    if fields.enclosing:
        return period(days.first, fields.enclosing)
    if fields.length is None:
        return days
    day = add_length(days.first, fields.length, fields.sign)
    if fields.weekday is not None and (fields.from_now or days.first.weekday() != fields.weekday):
        day = in_week_of(day, fields.weekday)
    return one_day(day)


def _anchor(fields: TimeFields, reference: Reference, today_counts: bool | None) -> DayRange:
    today = reference.now.date()
    if fields.days is not None or fields.from_now:
        return one_day(today + timedelta(fields.days or 0))
    if fields.holiday or fields.month is not None or fields.quarter or fields.year is not None:
        return _in_some_year(fields, reference)
    if fields.unit:
        return _in_period(fields, reference)
    if fields.day is not None or fields.nth is not None:
        skipped = today_counts is False and fields.weekday is None
        return _day_of_some_month(
            fields, reference.origin + reference.direction * DAY * skipped, reference.direction
        )
    if fields.weekday is not None:
        return one_day(_weekday(fields.weekday, fields.which, reference, bool(today_counts)))
    return one_day(reference.origin)


def _weekday(weekday: int, which: str | None, reference: Reference, today_counts: bool) -> date:
    today = reference.now.date()
    if which in ("next", "last"):
        return in_week_of(today, weekday) + timedelta(7 * _DIRECTIONS[which])
    if which == "this":
        return seek_weekday(today, weekday, reference.direction)
    direction = _DIRECTIONS.get(which or "", reference.direction)
    skipped = which is not None or not today_counts
    return seek_weekday(reference.origin + direction * DAY * skipped, weekday, direction)


def _day_of_some_month(fields: TimeFields, origin: date, direction: int) -> DayRange:
    months = (month_start(origin, direction * n) for n in range(_MONTHS_SEARCHED))
    for days in existing_days(lambda month: in_month(fields, month), months):
        if _reaches(days, origin, direction) and fields.weekday in (None, days.first.weekday()):
            return days
    raise ValueError("no month has such a day")


def _in_some_year(fields: TimeFields, reference: Reference) -> DayRange:
    today, origin = reference.now.date(), reference.origin
    if fields.year is not None:
        return in_year(fields, fields.year, today)
    if fields.unit == "year":
        return in_year(fields, today.year + fields.shift, today)
    direction = _DIRECTIONS.get(fields.which or "", reference.direction)
    years = (origin.year + direction * n for n in range(_YEARS_SEARCHED))
    for days in existing_days(lambda year: in_year(fields, year, today), years):
        current = days.first <= origin < days.stop and fields.which in ("next", "last")
        if _reaches(days, origin, direction) and not current:
            return _on_named_weekday(fields, days, origin, direction)
    raise ValueError("no year has such a day")


def _on_named_weekday(fields: TimeFields, days: DayRange, origin: date, direction: int) -> DayRange:
    """Take the year on the other side of today if only there the date falls on the named weekday."""
    if fields.weekday in (None, days.first.weekday()) or fields.length or fields.day is None:
        return days
    others = existing_days(lambda year: in_year(fields, year, origin), [days.first.year - direction])
    return next((other for other in others if other.first.weekday() == fields.weekday), days)


def in_year(fields: TimeFields, year: int, today: date) -> DayRange:
    if fields.holiday:
        return one_day(holiday_in(year, fields.holiday))
    if fields.month is not None:
        return in_month(fields, date(year, fields.month, 1))
    if fields.quarter:
        return _edge(period(date(year, 3 * fields.quarter, 1), "quarter"), fields.edge, today)
    return _edge(period(date(year, 1, 1), "year"), fields.edge, today)


def in_month(fields: TimeFields, month: date) -> DayRange:
    """Raises ValueError where the month has no such day."""
    if fields.day is not None:
        return one_day(month.replace(day=fields.day))
    whole = period(month, "month")
    if fields.nth is None:
        return _edge(whole, fields.edge, month)
    days = _nth(fields, fields.nth, whole)
    if days.first >= whole.stop:
        raise ValueError("the month is too short")
    return days


def _nth(fields: TimeFields, nth: int, whole: DayRange) -> DayRange:
    if fields.weekday is not None:
        return one_day(nth_weekday(whole.first if nth > 0 else whole.stop - DAY, nth, fields.weekday))
    if fields.nth_of == "weekend":
        return period(nth_weekday(whole.first, nth, SATURDAY), "weekend")
    if fields.nth_of == "workday":
        return one_day(add_workdays(whole.stop if nth < 0 else whole.first - DAY, nth))
    size = timedelta(7 if fields.nth_of == "week" else 1)
    first = whole.stop - size if nth < 0 else whole.first + (nth - 1) * size
    return DayRange(first, first + size, "week" if fields.nth_of == "week" else "day")


def _in_period(fields: TimeFields, reference: Reference) -> DayRange:
    today, unit = reference.now.date(), fields.unit or ""
    looks_back = (
        unit == "weekend" and reference.direction < 0 and not fields.shift and today.weekday() < SATURDAY
    )
    days = period(today, unit, fields.shift - looks_back)
    if unit == "month":
        return in_month(fields, days.first)
    if fields.day is not None:
        return _day_of_some_month(fields, days.first, 1)
    if fields.nth is not None:
        return _nth(fields, fields.nth, days)
    if fields.weekday is not None:
        return one_day(in_week_of(days.first, fields.weekday))
    return _edge(days, fields.edge, today)


def _edge(days: DayRange, edge: str | None, today: date) -> DayRange:
    if edge is None:
        return days
    first, stop = days.first, days.stop
    if (stop - first).days == 7:
        # People who speak of a week's end or middle mean the working week, until that is over.
        over = in_week_of(first, FRIDAY) < today <= in_week_of(first, SUNDAY)
        stop = stop if over else in_week_of(first, SATURDAY)
    size = (stop - first).days
    if edge in ("early", "late"):
        return _third(DayRange(first, stop, days.grain), edge)
    middle = first + timedelta(14 if days.grain == "month" and size <= 31 else size // 2)
    return one_day({"start": first, "middle": middle, "end": stop - DAY}[edge])


def _third(days: DayRange, edge: str) -> DayRange:
    first, stop, grain = days
    if grain == "year":
        early, late = month_start(first, 4), month_start(stop, -4)
    else:
        size = timedelta(max(round((stop - first).days / 3), 1))
        early, late = first + size, stop - size
    grain = "month" if grain == "year" else "week"
    return DayRange(first, early, grain) if edge == "early" else DayRange(late, stop, grain)


def _reaches(days: DayRange, origin: date, direction: int) -> bool:
    return days.stop > origin if direction > 0 else days.first <= origin


def existing_days(find: Callable[[_Key], DayRange], keys: Iterable[_Key]) -> Iterator[DayRange]:
    """The days found in each year or month, skipping those that have no such day."""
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
    """Whether people in a time zone write the day before the month."""
    return zone in _day_first_zones()
