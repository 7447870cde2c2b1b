"""Place a time of day on a day, in a zone whose clocks may change."""

from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from nucleate.language.times.gregorian import DAY, SUNDAY, nth_weekday
from nucleate.language.times.model import Reference, TimeFields
from nucleate.language.times.words import AMERICAN_ZONE_MINUTES, PART_HOURS, ZONE_MINUTES

_EARLIEST_MORNING_HOUR = 7
"""On a named day, a bare hour below this one is in the afternoon."""
_NIGHT_ENDS_HOUR = 6
_NEAR_NIGHT_HOUR_SECONDS = 3 * 3600
"""A bare hour is read as one of the night only if that is at most this far from now."""
_HALF_DAY = timedelta(hours=12)


def on_day(fields: TimeFields, day: date, reference: Reference) -> tuple[datetime, datetime]:
    """The start and end, on one day, of the phrase's clock time or part of the day."""
    zone = reference.now.tzinfo
    if fields.hour is None:
        first, stop = PART_HOURS[fields.part or ""]
        return wall_time(day, timedelta(hours=first), zone), wall_time(day, timedelta(hours=stop), zone)
    hours = _hours(fields, fields.hour)
    if fields.part == "night" and hours[0] >= 24 and fields.days == 0 and reference.now.hour < hours[0] - 24:
        day -= DAY
    moments = [
        (_moment(fields, day, hour, reference), hour)
        for hour in hours[: 2 if day == reference.now.date() else 1]
    ]
    fitting = (
        m
        for m in moments
        if reference.direction * seconds_from(reference.now, m[0]) >= 0 and _is_daytime(m[1])
    )
    start, hour = next(fitting, moments[0])
    return start, _end(fields, day, hour, start)


def on_nearest_day(fields: TimeFields, reference: Reference) -> tuple[datetime, datetime]:
    """The most plausible time in the preferred direction, when no day was said."""
    now, direction = reference.now, reference.direction
    days = [reference.origin + n * direction * DAY for n in (-1, 0, 1, 2)]
    if fields.hour is None:
        # "In the morning", said once the morning is under way, is tomorrow's.
        side = 0 if direction < 0 or fields.part in ("morning", "first thing") else 1
        spans = (on_day(fields, day, reference) for day in days)
        return next(span for span in spans if direction * seconds_from(now, span[side]) > 0)
    hours, found = _hours(fields, fields.hour), []
    for day in days if fields.zone or hours[0] >= 24 else days[1:3]:
        for hour in hours:
            start = _moment(fields, day, hour, reference)
            distance = direction * seconds_from(now, start)
            if distance >= 0 and (
                len(hours) == 1 or _is_daytime(hour) or distance <= _NEAR_NIGHT_HOUR_SECONDS
            ):
                found.append((distance, day, hour, start))
    _, day, hour, start = min(found)
    return start, _end(fields, day, hour, start)


def wall_time(day: date, since_midnight: timedelta, zone: tzinfo | None, fold: int = 0) -> datetime:
    """A local time that the clocks skip moves forward by the gap. Of a repeated one, `fold` picks which."""
    local = datetime.combine(day, time(), zone) + since_midnight
    return (local.replace(fold=1) if fold else local).astimezone(UTC).astimezone(zone)


def add_seconds(moment: datetime, seconds: float) -> datetime:
    return (moment.astimezone(UTC) + timedelta(seconds=seconds)).astimezone(moment.tzinfo)


def seconds_from(now: datetime, moment: datetime) -> float:
    # Datetimes that share a zone are otherwise compared by their wall clocks.
    return moment.timestamp() - now.timestamp()


def _is_daytime(hour: int) -> bool:
    return hour >= _NIGHT_ENDS_HOUR


def _hours(fields: TimeFields, hour: int) -> list[int]:
    """The hours since midnight that may be meant, the likelier first. Past 24 is the night after."""
    if hour > 24:
        raise ValueError("no day has such an hour")
    low, at_night = hour % 12, fields.part == "night"
    if fields.meridiem and hour <= 12:
        hour = low + 12 * (fields.meridiem == "pm")
    elif fields.exact or not 1 <= hour <= 12:
        pass
    elif fields.end_meridiem and fields.end_hour is not None:
        end = fields.end_hour % 12 + 12 * (fields.end_meridiem == "pm")
        hour = low + 12 if low + 12 <= end or low > end else low
    elif at_night:
        hour = low + 12 * _is_daytime(low)
    elif fields.part:
        hour = low + 12 * (PART_HOURS[fields.part][0] >= 12 and not (fields.part == "lunch" and low == 11))
    elif fields.hint:
        hour = low + 12 * (fields.hint == "pm")
    else:
        return _either_half(low, fields.end_hour)
    return [hour + 24 * (at_night and not _is_daytime(hour))]


def _either_half(hour: int, end_hour: int | None) -> list[int]:
    if hour < _EARLIEST_MORNING_HOUR:
        return [hour + 12, hour]
    crosses_noon = end_hour is not None and not hour <= end_hour <= 12
    return [hour] if crosses_noon else [hour, hour + 12]


def _moment(fields: TimeFields, day: date, hour: int, reference: Reference) -> datetime:
    now = reference.now
    clock = timedelta(hours=hour, minutes=fields.minute - fields.minutes_to, seconds=fields.second)
    if fields.zone:
        return wall_time(day, clock, _zone(fields, day)).astimezone(now.tzinfo)
    moment = wall_time(day, clock, now.tzinfo)
    if -3600 <= seconds_from(now, moment) < 0 < reference.direction:
        repeated = wall_time(day, clock, now.tzinfo, fold=1)
        return repeated if seconds_from(now, repeated) >= 0 else moment
    return moment


def _zone(fields: TimeFields, day: date) -> tzinfo:
    if fields.zone in AMERICAN_ZONE_MINUTES:
        spring, autumn = (
            nth_weekday(date(day.year, 3, 1), 2, SUNDAY),
            nth_weekday(date(day.year, 11, 1), 1, SUNDAY),
        )
        return timezone(timedelta(minutes=AMERICAN_ZONE_MINUTES[fields.zone] + 60 * (spring <= day < autumn)))
    extra = (60 * fields.zone_hours + fields.zone_minutes) * (-1 if fields.zone_sign == "-" else 1)
    return timezone(timedelta(minutes=ZONE_MINUTES[fields.zone or "utc"] + extra))


def _end(fields: TimeFields, day: date, hour: int, start: datetime) -> datetime:
    if fields.end_hour is None:
        return start
    end_hour, twelve = fields.end_hour, 1 <= fields.end_hour <= 12
    if fields.end_meridiem and twelve:
        end_hour = end_hour % 12 + 12 * (fields.end_meridiem == "pm")
    step = _HALF_DAY if twelve and not (fields.end_meridiem or fields.exact) else DAY
    begins = timedelta(hours=hour, minutes=fields.minute)
    ends = begins + ((timedelta(hours=end_hour, minutes=fields.end_minute) - begins) % step or step)
    end = wall_time(day, ends, _zone(fields, day) if fields.zone else start.tzinfo).astimezone(start.tzinfo)
    return end if seconds_from(start, end) >= 0 else start
