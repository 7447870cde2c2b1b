"""Converting between wall-clock times and instants.

Instants get a fixed offset, because Python compares and subtracts two times of one zone by their
wall clocks, which is wrong across a change of the clocks.
"""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

from nucleate.schemas.moments import as_stored

DAY = timedelta(days=1)
DAY_SECONDS = 86_400
EARLIEST, LATEST = datetime(2, 1, 1, tzinfo=UTC), datetime(9998, 1, 1, tzinfo=UTC)
"""Between these two, converting to another zone cannot overflow."""


def to_instant(moment: date, zone: tzinfo) -> datetime:
    """As in RFC 5545, a repeated time is the first of the two, and a skipped one moves on by the gap."""
    if not isinstance(moment, datetime):
        return in_zone(datetime.combine(moment, time(), zone), zone)
    if moment.tzinfo:
        return as_stored(moment)
    return in_zone(datetime.combine(moment, moment.time(), zone), zone)


def in_zone(moment: datetime, zone: tzinfo) -> datetime:
    return as_stored(moment.astimezone(UTC).astimezone(zone))


def wall_time(moment: date, zone: tzinfo) -> datetime:
    """Return what the zone's clock shows. A time written in that zone is kept, even if the clocks skip it."""
    if not isinstance(moment, datetime):
        return datetime.combine(moment, time())
    if moment.tzinfo and not is_on_clock(moment, zone):
        moment = moment.astimezone(zone)
    return moment.replace(tzinfo=None)


def is_on_clock(moment: datetime, zone: tzinfo) -> bool:
    return moment.utcoffset() in (zone.utcoffset(moment.replace(tzinfo=zone, fold=fold)) for fold in (0, 1))


def shifted(moment: datetime, by: timedelta = timedelta()) -> datetime:
    """Add real time, stopping at the ends of the calendar."""
    return EARLIEST + min(max(moment - EARLIEST + by, timedelta()), LATEST - EARLIEST)


def days_later(day: date, days: int) -> date:
    return date.fromordinal(min(max(day.toordinal() + days, EARLIEST.toordinal()), LATEST.toordinal()))


def to_seconds(wall: datetime) -> int:
    """Count a wall-clock time so that dividing by a day gives the date's ordinal."""
    return wall.toordinal() * DAY_SECONDS + wall.hour * 3600 + wall.minute * 60 + wall.second


def from_seconds(seconds: int) -> datetime:
    return datetime.fromordinal(seconds // DAY_SECONDS) + timedelta(seconds=seconds % DAY_SECONDS)
