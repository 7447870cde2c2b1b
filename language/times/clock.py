"""Place a time of day on a day, in a zone whose clocks may change."""

from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from nucleate.language.times.gregorian import DAY, SUNDAY, nth_weekday
from nucleate.language.times.meaning import Meaning, Standpoint
from nucleate.language.times.words import AMERICAN_ZONE_MINUTES, PART_HOURS, ZONE_MINUTES

_EARLIEST_MORNING_HOUR = 7
"""On a named day, a bare hour below this one is in the afternoon."""
_NIGHT_ENDS_HOUR = 6
_NIGHT_OWL_SECONDS = 3 * 3600
"""A bare hour is read as one in the night only if it is this near."""
_HALF_DAY = timedelta(hours=12)


def wall(day: date, since_midnight: timedelta, zone: tzinfo | None, fold: int = 0) -> datetime:
    """A skipped local time moves forward by the gap; of a repeated one, `fold` picks the pass."""
    local = datetime.combine(day, time(), zone) + since_midnight
    return (local.replace(fold=1) if fold else local).astimezone(UTC).astimezone(zone)


def elapse(moment: datetime, seconds: float) -> datetime:
    return (moment.astimezone(UTC) + timedelta(seconds=seconds)).astimezone(moment.tzinfo)


def seconds_from(now: datetime, moment: datetime) -> float:
    # Datetimes that share a zone are otherwise compared by their wall clocks.
    return moment.timestamp() - now.timestamp()


def on_day(said: Meaning, day: date, point: Standpoint) -> tuple[datetime, datetime]:
    """The start and end of the clock time or the part of the day that was said."""
    zone = point.now.tzinfo
    if said.hour is None:
        first, stop = PART_HOURS[said.part or ""]
        return wall(day, timedelta(hours=first), zone), wall(day, timedelta(hours=stop), zone)
    hours = _hours(said, said.hour)
    if said.part == "night" and hours[0] >= 24 and said.days == 0 and point.now.hour < hours[0] - 24:
        day -= DAY
    moments = [
        (_moment(said, day, hour, point), hour) for hour in hours[: 2 if day == point.now.date() else 1]
    ]
    fitting = (m for m in moments if point.direction * seconds_from(point.now, m[0]) >= 0 and _by_day(m[1]))
    start, hour = next(fitting, moments[0])
    return start, _end(said, day, hour, start)


def on_nearest_day(said: Meaning, point: Standpoint) -> tuple[datetime, datetime]:
    """The most plausible time in the preferred direction, when no day was said."""
    now, direction = point.now, point.direction
    days = [point.origin + n * direction * DAY for n in (-1, 0, 1, 2)]
    if said.hour is None:
        # "In the morning", said once the morning is under way, is tomorrow's.
        side = 0 if direction < 0 or said.part in ("morning", "first thing") else 1
        spans = (on_day(said, day, point) for day in days)
        return next(span for span in spans if direction * seconds_from(now, span[side]) > 0)
    hours, found = _hours(said, said.hour), []
    for day in days if said.zone or hours[0] >= 24 else days[1:3]:
        for hour in hours:
            start = _moment(said, day, hour, point)
            distance = direction * seconds_from(now, start)
            if distance >= 0 and (len(hours) == 1 or _by_day(hour) or distance <= _NIGHT_OWL_SECONDS):
                found.append((distance, day, hour, start))
    _, day, hour, start = min(found)
    return start, _end(said, day, hour, start)


def _by_day(hour: int) -> bool:
    return hour >= _NIGHT_ENDS_HOUR


def _hours(said: Meaning, hour: int) -> list[int]:
    """The hours since midnight that may be meant, the likelier first. Past 24 is the night after."""
    if hour > 24:
        raise ValueError("no day has such an hour")
    low, at_night = hour % 12, said.part == "night"
    if said.meridiem and hour <= 12:
        hour = low + 12 * (said.meridiem == "pm")
    elif said.exact or not 1 <= hour <= 12:
        pass
    elif said.end_meridiem and said.end_hour is not None:
        end = said.end_hour % 12 + 12 * (said.end_meridiem == "pm")
        hour = low + 12 if low + 12 <= end or low > end else low
    elif at_night:
        hour = low + 12 * _by_day(low)
    elif said.part:
        hour = low + 12 * (PART_HOURS[said.part][0] >= 12 and not (said.part == "lunch" and low == 11))
    elif said.hint:
        hour = low + 12 * (said.hint == "pm")
    else:
        return _either_half(low, said.end_hour)
    return [hour + 24 * (at_night and not _by_day(hour))]


def _either_half(hour: int, end_hour: int | None) -> list[int]:
    if hour < _EARLIEST_MORNING_HOUR:
        return [hour + 12, hour]
    crosses_noon = end_hour is not None and not hour <= end_hour <= 12
    return [hour] if crosses_noon else [hour, hour + 12]


def _moment(said: Meaning, day: date, hour: int, point: Standpoint) -> datetime:
    now = point.now
    clock = timedelta(hours=hour, minutes=said.minute - said.minutes_to, seconds=said.second)
    if said.zone:
        return wall(day, clock, _zone(said, day)).astimezone(now.tzinfo)
    moment = wall(day, clock, now.tzinfo)
    if -3600 <= seconds_from(now, moment) < 0 < point.direction:
        repeated = wall(day, clock, now.tzinfo, fold=1)
        return repeated if seconds_from(now, repeated) >= 0 else moment
    return moment


def _zone(said: Meaning, day: date) -> tzinfo:
    if said.zone in AMERICAN_ZONE_MINUTES:
        spring, autumn = (
            nth_weekday(date(day.year, 3, 1), 2, SUNDAY),
            nth_weekday(date(day.year, 11, 1), 1, SUNDAY),
        )
        return timezone(timedelta(minutes=AMERICAN_ZONE_MINUTES[said.zone] + 60 * (spring <= day < autumn)))
    extra = (60 * said.zone_hours + said.zone_minutes) * (-1 if said.zone_sign == "-" else 1)
    return timezone(timedelta(minutes=ZONE_MINUTES[said.zone or "utc"] + extra))


def _end(said: Meaning, day: date, hour: int, start: datetime) -> datetime:
    if said.end_hour is None:
        return start
    end_hour, twelve = said.end_hour, 1 <= said.end_hour <= 12
    if said.end_meridiem and twelve:
        end_hour = end_hour % 12 + 12 * (said.end_meridiem == "pm")
    step = _HALF_DAY if twelve and not (said.end_meridiem or said.exact) else DAY
    begins = timedelta(hours=hour, minutes=said.minute)
    ends = begins + ((timedelta(hours=end_hour, minutes=said.end_minute) - begins) % step or step)
    end = wall(day, ends, _zone(said, day) if said.zone else start.tzinfo).astimezone(start.tzinfo)
    return end if seconds_from(start, end) >= 0 else start
