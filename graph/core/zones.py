"""Placing wall-clock times."""

from datetime import UTC, date, datetime, time, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo

from nucleate.schemas.moments import as_stored

named_zone = cache(ZoneInfo)
"""ZoneInfo itself keeps only a few zones, and reads the others from disk again."""


def zone_or_offset(name: str | None, moment: datetime) -> tzinfo:
    """The named zone, or else a guess: the offset that the moment was written with."""
    offset = moment.utcoffset()
    return named_zone(name) if name else timezone(offset) if offset else UTC


def instant(moment: date, zone: tzinfo, day_at: time = time.min) -> datetime:
    """Place a date or a floating time in a zone."""
    clock = moment if isinstance(moment, datetime) else datetime.combine(moment, day_at)
    return clock if clock.tzinfo else as_stored(clock.replace(tzinfo=zone))
