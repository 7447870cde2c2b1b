"""Arithmetic on calendar days, and the dates of holidays. Weeks begin on Monday."""

from datetime import MAXYEAR, date, timedelta
from typing import NamedTuple

from dateutil.easter import easter
from dateutil.relativedelta import relativedelta

from nucleate.language.lexicon import table
from nucleate.language.times.model import Duration, Grain, Slots
from nucleate.language.times.words import WEEKDAYS

DAY = timedelta(1)
FRIDAY, SATURDAY, SUNDAY = 4, 5, 6
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_NEAR = timedelta(90)

HOLIDAYS = table("holidays")
_HIJRI_EPOCH = 227_014
"""The ordinal of the first day of the tabular Islamic calendar, by the astronomical reckoning."""

UNITS = {
    "decade": Duration(months=120),
    "year": Duration(months=12),
    "quarter": Duration(months=3),
    "month": Duration(months=1),
    "fortnight": Duration(days=14),
    "week": Duration(days=7),
    "day": Duration(days=1),
    "workday": Duration(workdays=1),
    "hour": Duration(seconds=3600),
    "minute": Duration(seconds=60),
    "second": Duration(seconds=1),
}


class DayRange(NamedTuple):
    """From `first` up to, but not including, `stop`."""

    first: date
    stop: date
    grain: Grain


def one_day(day: date) -> DayRange:
    return DayRange(day, day + DAY, "day")


def month_start(day: date, later: int = 0) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + later, 12)
    return date(year, month + 1, 1)


def add_workdays(day: date, count: int) -> date:
    if not count:
        return day
    step = DAY if count > 0 else -DAY
    weeks, rest = divmod(abs(count) - 1, 5)
    day += step * 7 * weeks
    for _ in range(rest + 1):
        day += step
        while day.weekday() > FRIDAY:
            day += step
    return day


def add_length(day: date, length: Duration, sign: int) -> date:
    day += relativedelta(months=sign * length.months, days=sign * length.days)
    return add_workdays(day, sign * length.workdays)


def in_week_of(day: date, weekday: int) -> date:
    return day + timedelta(weekday - day.weekday())


def seek_weekday(day: date, weekday: int, direction: int) -> date:
    """The nearest such weekday in a direction, which may be `day` itself."""
    return day + timedelta(direction * (direction * (weekday - day.weekday()) % 7))


def nth_weekday(month: date, nth: int, weekday: int) -> date:
    """A month's nth such weekday, or with -1 its last. A fifth may fall in the next month."""
    if nth < 0:
        return seek_weekday(month_start(month, 1) - DAY, weekday, -1)
    return seek_weekday(month_start(month), weekday, 1) + timedelta(7 * (nth - 1))


def period(day: date, unit: str, shift: int = 0) -> DayRange:
    """The week, weekend, month, quarter or year that lies `shift` of them from the one of `day`."""
    if unit in _MONTHS_IN:
        months = _MONTHS_IN[unit]
        first = month_start(day, shift * months - (day.month - 1) % months)
        return DayRange(first, month_start(first, months), "year" if unit == "year" else "month")
    monday = in_week_of(day, 0) + timedelta(7 * shift)
    return DayRange(monday + timedelta(SATURDAY if unit == "weekend" else 0), monday + timedelta(7), "week")


def falls_near(today: date, slots: Slots) -> bool:
    """Whether a day and month fall on the named weekday near today, as "Friday 7-6" must to be a date."""
    month, day = slots["month"], slots["day"]
    if month > 12 or today.year == MAXYEAR:
        return False
    dates = (date(year, month, 1) + timedelta(day - 1) for year in (today.year, today.year + 1))
    return any(d.weekday() == slots["weekday"] and abs(d - today) < _NEAR for d in dates)


def holiday_in(year: int, name: str) -> date:
    rule = HOLIDAYS[name]
    if "day" in rule:
        return date(year, rule["month"], rule["day"])
    if "nth" in rule:
        day = nth_weekday(date(year, rule["month"], 1), rule["nth"], WEEKDAYS[rule["weekday"]])
        return day + timedelta(rule.get("days_later", 0))
    if "days_from_easter" in rule:
        return easter(year) + timedelta(rule["days_from_easter"])
    return _first_islamic_day(year, rule["day_of_islamic_year"])


def _first_islamic_day(year: int, day_of_year: int) -> date:
    new_year = date(year, 1, 1).toordinal()
    near = (new_year - _HIJRI_EPOCH) * 30 // 10_631
    days = (_HIJRI_EPOCH + 354 * n + (14 + 11 * n) // 30 + day_of_year - 1 for n in range(near - 1, near + 3))
    return date.fromordinal(min(day for day in days if day >= new_year))


def is_movable(holiday: str | None, day: date) -> bool:
    """Whether a holiday that falls on `day` has another date a year on, which no yearly rule can follow."""
    return holiday is not None and holiday_in(day.year + 1, holiday) != day + relativedelta(years=1)
