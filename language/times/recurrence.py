"""Write a recurrence as an RFC 5545 rule, and list the days on which it could first occur."""

from collections.abc import Iterator
from datetime import date, timedelta

from nucleate.language.times.days import in_month, in_year, possible
from nucleate.language.times.gregorian import add_length, month_start
from nucleate.language.times.lengths import UNITS
from nucleate.language.times.meaning import Meaning

_FREQUENCIES = {
    "second": ("SECONDLY", 1),
    "minute": ("MINUTELY", 1),
    "hour": ("HOURLY", 1),
    "day": ("DAILY", 1),
    "workday": ("WEEKLY", 1),
    "week": ("WEEKLY", 1),
    "fortnight": ("WEEKLY", 2),
    "month": ("MONTHLY", 1),
    "quarter": ("MONTHLY", 3),
    "year": ("YEARLY", 1),
    "decade": ("YEARLY", 10),
}
_DAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_WORKDAYS = (0, 1, 2, 3, 4)
_EDGE_DAYS = {"start": 1, "early": 1, "middle": 15, "late": -1, "end": -1}
_PERIODS_SEARCHED = 24


def _weekdays(said: Meaning) -> tuple[int, ...]:
    if said.weekday is not None and said.nth is None:
        return (*said.weekdays, said.weekday)
    return said.weekdays or (_WORKDAYS if said.every == "workday" else ())


def write_rule(said: Meaning, first: date, zone_shift: int) -> str:
    """`zone_shift` is the days by which a time in another zone moves on the space's calendar."""
    frequency, times = _FREQUENCIES[said.every or ""]
    if said.interval < 1 or said.interval % 1:
        raise ValueError("an interval is a whole number")
    parts: dict[str, object] = {"FREQ": frequency}
    if said.interval * times > 1:
        parts["INTERVAL"] = said.interval * times
    if said.month or said.holiday:
        parts["BYMONTH"] = first.month
    if weekdays := _weekdays(said):
        parts["BYDAY"] = ",".join(_DAY_CODES[n] for n in sorted({(n + zone_shift) % 7 for n in weekdays}))
    elif said.nth and said.weekday is not None:
        parts["BYDAY"] = f"{said.nth}{_DAY_CODES[said.weekday]}"
    elif said.nth_of == "workday":
        parts |= {"BYDAY": ",".join(_DAY_CODES[:5]), "BYSETPOS": said.nth}
    elif said.nth_of == "weekend":
        parts["BYDAY"] = f"{said.nth}SA"
    elif said.nth_of == "day" or (said.edge and frequency == "MONTHLY"):
        parts["BYMONTHDAY"] = said.nth or _EDGE_DAYS[said.edge or ""]
    elif said.day or said.holiday or said.nth:
        parts["BYMONTHDAY"] = first.day
    return ";".join(f"{name}={value}" for name, value in parts.items())


def opening_days(said: Meaning, today: date) -> Iterator[date]:
    """From today on. A rule that names no day of its own is counted from today."""
    if weekdays := _weekdays(said):
        days = (today + timedelta(n) for n in range(15))
        return (day for day in days if day.weekday() in weekdays)
    if said.month or said.holiday:
        years = range(today.year, today.year + _PERIODS_SEARCHED)
        return (days.first for days in possible(lambda year: in_year(said, year, today), years))
    if said.day or said.nth or said.edge:
        months = (month_start(today, n) for n in range(_PERIODS_SEARCHED))
        return (days.first for days in possible(lambda month: in_month(said, month), months))
    step = UNITS["day" if UNITS[said.every or ""].seconds else said.every or ""]
    return (add_length(today, step, n * max(int(said.interval), 1)) for n in range(3))
