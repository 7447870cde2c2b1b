"""Place a meaning on the calendar."""

from datetime import date, datetime, timedelta
from typing import NamedTuple

from nucleate.language.times.clock import elapse, on_day, on_nearest_day, seconds_from, wall
from nucleate.language.times.days import find_days
from nucleate.language.times.gregorian import DAY, add_length
from nucleate.language.times.holidays import is_movable
from nucleate.language.times.lengths import UNITS
from nucleate.language.times.meaning import Length, Meaning, Standpoint
from nucleate.language.times.mention import Grain
from nucleate.language.times.recurrence import opening_days, write_rule

_MIDNIGHT = timedelta()


class Placed(NamedTuple):
    start: datetime
    end: datetime
    grain: Grain
    rule: str | None = None


def resolve(said: Meaning, point: Standpoint, *, dated: bool) -> Placed:
    """Raises ValueError or OverflowError for a time that the calendar does not have."""
    now, length = point.now, said.length or Length()
    if said.every:
        return _first_occurrence(said, point._replace(direction=1))
    if said.from_now and (length.seconds or said.keeps_clock or not any(length)):
        moment = _moved(now, length, said.sign)
        return Placed(moment, now if said.until_now else moment, "time")
    if not _has_time_of_day(said):
        first, stop, grain = find_days(said, point, today_counts=None)
        stop = now.date() + DAY if said.until_now else stop
        return Placed(wall(first, _MIDNIGHT, now.tzinfo), wall(stop, _MIDNIGHT, now.tzinfo), grain)
    if dated:
        day = find_days(said, point, today_counts=_is_still_to_come(said, point)).first
        start, end = on_day(said, day, point)
    else:
        start, end = on_nearest_day(said, point)
    if length.seconds:
        start, end = elapse(start, said.sign * length.seconds), elapse(end, said.sign * length.seconds)
    return Placed(start, end, "part" if said.hour is None else "time")


def _has_time_of_day(said: Meaning) -> bool:
    return said.hour is not None or said.part is not None


def _is_still_to_come(said: Meaning, point: Standpoint) -> bool | None:
    if said.weekday != point.origin.weekday() and said.day != point.origin.day:
        return None
    start, _ = on_day(said, point.origin, point)
    return point.direction * seconds_from(point.now, start) > 0


def _moved(now: datetime, length: Length, sign: int) -> datetime:
    if length.months or length.days or length.workdays:
        now = datetime.combine(add_length(now.date(), length, sign), now.timetz())
    return elapse(now, sign * length.seconds)


def _first_occurrence(said: Meaning, point: Standpoint) -> Placed:
    now = point.now
    seconds = UNITS[said.every or ""].seconds * said.interval
    if seconds and not _has_time_of_day(said) and not said.weekdays:
        moment = elapse(now, seconds)
        return Placed(moment, moment, "time", write_rule(said, moment.date(), 0))
    for day in opening_days(said, now.date()):
        start, end, grain, _ = _occurrence(said, day, point)
        if seconds_from(now, start) >= 0:
            rule = write_rule(said, start.date(), (start.date() - day).days)
            return Placed(start, end, grain, None if is_movable(said.holiday, day) else rule)
    raise ValueError("the rule never occurs")


def _occurrence(said: Meaning, day: date, point: Standpoint) -> Placed:
    zone = point.now.tzinfo
    if not _has_time_of_day(said):
        return Placed(wall(day, _MIDNIGHT, zone), wall(day, DAY, zone), "day")
    # Seen from the day's own start, a bare hour does not depend on when it was said.
    start, end = on_day(said, day, point._replace(now=wall(day - DAY, _MIDNIGHT, zone)))
    return Placed(start, end, "part" if said.hour is None else "time")
