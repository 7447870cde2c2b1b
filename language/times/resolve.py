"""Place a phrase on the calendar. A recurrence gives its first occurrence and an RFC 5545 rule."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import NamedTuple

from nucleate.language.times.clock import add_seconds, on_day, on_nearest_day, seconds_from, wall_time
from nucleate.language.times.days import existing_days, find_days, in_month, in_year
from nucleate.language.times.gregorian import DAY, UNITS, add_length, is_movable, month_start
from nucleate.language.times.model import Duration, Grain, Reference, TimeFields
from nucleate.language.times.words import WORKDAYS

_MIDNIGHT = timedelta()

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
_EDGE_DAYS = {"start": 1, "early": 1, "middle": 15, "late": -1, "end": -1}
_PERIODS_SEARCHED = 24


class ResolvedTime(NamedTuple):
    start: datetime
    end: datetime
    grain: Grain
    rule: str | None = None


def resolve(fields: TimeFields, reference: Reference, *, dated: bool) -> ResolvedTime:
    """Raises ValueError or OverflowError for a time that the calendar does not have."""
    now, length = reference.now, fields.length or Duration()
    if fields.every:
        return _first_occurrence(fields, reference._replace(direction=1))
    if fields.from_now and (length.seconds or fields.keeps_clock or not any(length)):
        moment = _moved(now, length, fields.sign)
        return ResolvedTime(moment, now if fields.until_now else moment, "time")
    if not fields.has_time_of_day:
        first, stop, grain = find_days(fields, reference, today_counts=None)
        stop = now.date() + DAY if fields.until_now else stop
        return ResolvedTime(
            wall_time(first, _MIDNIGHT, now.tzinfo), wall_time(stop, _MIDNIGHT, now.tzinfo), grain
        )
    if dated:
        day = find_days(fields, reference, today_counts=_is_ahead_today(fields, reference)).first
        start, end = on_day(fields, day, reference)
    else:
        start, end = on_nearest_day(fields, reference)
    if length.seconds:
        start, end = (
            add_seconds(start, fields.sign * length.seconds),
            add_seconds(end, fields.sign * length.seconds),
        )
    return ResolvedTime(start, end, "part" if fields.hour is None else "time")


def _is_ahead_today(fields: TimeFields, reference: Reference) -> bool | None:
    if fields.weekday != reference.origin.weekday() and fields.day != reference.origin.day:
        return None
    start, _ = on_day(fields, reference.origin, reference)
    return reference.direction * seconds_from(reference.now, start) > 0


def _moved(now: datetime, length: Duration, sign: int) -> datetime:
    if length.months or length.days or length.workdays:
        now = datetime.combine(add_length(now.date(), length, sign), now.timetz())
    return add_seconds(now, sign * length.seconds)


def _first_occurrence(fields: TimeFields, reference: Reference) -> ResolvedTime:
    now = reference.now
    seconds = UNITS[fields.every or ""].seconds * fields.interval
    if seconds and not fields.has_time_of_day and not fields.weekdays:
        moment = add_seconds(now, seconds)
        return ResolvedTime(moment, moment, "time", format_rrule(fields, moment.date(), 0))
    for day in candidate_days(fields, now.date()):
        start, end, grain, _ = _occurrence(fields, day, reference)
        if seconds_from(now, start) >= 0:
            rule = format_rrule(fields, start.date(), (start.date() - day).days)
            return ResolvedTime(start, end, grain, None if is_movable(fields.holiday, day) else rule)
    raise ValueError("the rule never occurs")


def _occurrence(fields: TimeFields, day: date, reference: Reference) -> ResolvedTime:
    zone = reference.now.tzinfo
    if not fields.has_time_of_day:
        return ResolvedTime(wall_time(day, _MIDNIGHT, zone), wall_time(day, DAY, zone), "day")
    # Seen from the day's own start, a bare hour does not depend on when it was said.
    start, end = on_day(fields, day, reference._replace(now=wall_time(day - DAY, _MIDNIGHT, zone)))
    return ResolvedTime(start, end, "part" if fields.hour is None else "time")


def _weekdays(fields: TimeFields) -> tuple[int, ...]:
    if fields.weekday is not None and fields.nth is None:
        return (*fields.weekdays, fields.weekday)
    return fields.weekdays or (WORKDAYS if fields.every == "workday" else ())


def format_rrule(fields: TimeFields, first: date, zone_shift: int) -> str:
    """`zone_shift` is the number of days by which a time given in another zone moves in the space's."""
    frequency, times = _FREQUENCIES[fields.every or ""]
    if fields.interval < 1 or fields.interval % 1:
        raise ValueError("an interval is a whole number")
    parts: dict[str, object] = {"FREQ": frequency}
    if fields.interval * times > 1:
        parts["INTERVAL"] = fields.interval * times
    if fields.month or fields.holiday:
        parts["BYMONTH"] = first.month
    if weekdays := _weekdays(fields):
        parts["BYDAY"] = ",".join(_DAY_CODES[n] for n in sorted({(n + zone_shift) % 7 for n in weekdays}))
    elif fields.nth and fields.weekday is not None:
        parts["BYDAY"] = f"{fields.nth}{_DAY_CODES[fields.weekday]}"
    elif fields.nth_of == "workday":
        parts |= {"BYDAY": ",".join(_DAY_CODES[:5]), "BYSETPOS": fields.nth}
    elif fields.nth_of == "weekend":
        parts["BYDAY"] = f"{fields.nth}SA"
    elif fields.nth_of == "day" or (fields.edge and frequency == "MONTHLY"):
        parts["BYMONTHDAY"] = fields.nth or _EDGE_DAYS[fields.edge or ""]
    elif fields.day or fields.holiday or fields.nth:
        parts["BYMONTHDAY"] = first.day
    return ";".join(f"{name}={value}" for name, value in parts.items())


def candidate_days(fields: TimeFields, today: date) -> Iterator[date]:
    """The days from today on which a recurrence could first occur."""
    if weekdays := _weekdays(fields):
        days = (today + timedelta(n) for n in range(15))
        return (day for day in days if day.weekday() in weekdays)
    if fields.month or fields.holiday:
        years = range(today.year, today.year + _PERIODS_SEARCHED)
        return (days.first for days in existing_days(lambda year: in_year(fields, year, today), years))
    if fields.day or fields.nth or fields.edge:
        months = (month_start(today, n) for n in range(_PERIODS_SEARCHED))
        return (days.first for days in existing_days(lambda month: in_month(fields, month), months))
    step = UNITS[fields.every or ""]
    if step.seconds:
        return (today + n * DAY for n in range(3))
    return (add_length(today, step, n * max(int(fields.interval), 1)) for n in range(3))
