"""Arithmetic on calendar days. Weeks begin on Monday."""

from datetime import MAXYEAR, date, timedelta
from typing import NamedTuple

from nucleate.language.times.meaning import Length, Slots
from nucleate.language.times.mention import Grain

DAY = timedelta(1)
FRIDAY, SATURDAY, SUNDAY = 4, 5, 6
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_NEAR = timedelta(90)


class Days(NamedTuple):
    """From `first` up to, but not including, `stop`."""

    first: date
    stop: date
    grain: Grain


def one_day(day: date) -> Days:
    return Days(day, day + DAY, "day")


def month_start(day: date, later: int = 0) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + later, 12)
    return date(year, month + 1, 1)


def add_months(day: date, months: int) -> date:
    """The same day of another month, or that month's last."""
    if not months:
        return day
    return min(month_start(day, months) + timedelta(day.day - 1), month_start(day, months + 1) - DAY)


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


def add_length(day: date, length: Length, sign: int) -> date:
    day = add_months(day, sign * length.months) + timedelta(sign * length.days)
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


def period(day: date, unit: str, shift: int = 0) -> Days:
    """The week, weekend, month, quarter or year that lies `shift` of them from the one of `day`."""
    if unit in _MONTHS_IN:
        months = _MONTHS_IN[unit]
        first = month_start(day, shift * months - (day.month - 1) % months)
        return Days(first, month_start(first, months), "year" if unit == "year" else "month")
    monday = in_week_of(day, 0) + timedelta(7 * shift)
    return Days(monday + timedelta(SATURDAY if unit == "weekend" else 0), monday + timedelta(7), "week")


def falls_near(today: date, slots: Slots) -> bool:
    """Whether a day and month fall on their weekday within weeks, as "Friday 7-6" must to be a date."""
    month, day = slots["month"], slots["day"]
    if month > 12 or today.year == MAXYEAR:
        return False
    dates = (date(year, month, 1) + timedelta(day - 1) for year in (today.year, today.year + 1))
    return any(d.weekday() == slots["weekday"] and abs(d - today) < _NEAR for d in dates)
