"""Placing wall-clock times."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo

from nucleate.graph.core.log import LoggedEvent
from nucleate.schemas import Tick, limits
from nucleate.schemas.moments import as_stored

named_zone = cache(ZoneInfo)
"""ZoneInfo itself keeps only a few zones, and reads the others from disk again."""

KAFKA_ORIGIN = re.compile(r"[\w.-]+:\d+:\d+")

HOUR = 3600.0
DAY = 24 * HOUR


def zone_or_offset(name: str | None, moment: datetime) -> tzinfo:
    """The named zone, or else a guess: the offset that the moment was written with."""
    offset = moment.utcoffset()
    return named_zone(name) if name else timezone(offset) if offset else UTC


def instant(moment: date, zone: tzinfo, day_at: time = time.min) -> datetime:
    """Place a date or a floating time in a zone."""
    clock = moment if isinstance(moment, datetime) else datetime.combine(moment, day_at)
    return clock if clock.tzinfo else as_stored(clock.replace(tzinfo=zone))


def came_through_kafka(logged: LoggedEvent) -> bool:
    return bool(KAFKA_ORIGIN.fullmatch(logged.origin))


def tick_lead(logged: LoggedEvent, last_tick: datetime | None) -> timedelta:
    """How much later a tick is than both its arrival and the last tick. `advance` has no lead."""
    if not isinstance(logged.event, Tick) or logged.event.simulated:
        return timedelta()
    return logged.at - max(logged.received, last_tick or logged.received)


def simulated_until(logged: LoggedEvent, last_tick: datetime | None) -> datetime | None:
    """The time of the last tick, if that was still in the future when this event arrived."""
    return last_tick if last_tick and last_tick - logged.received > limits.CLOCK_SKEW else None


def believed_time(logged: LoggedEvent, last_tick: datetime | None, simulated: datetime | None) -> datetime:
    """The event's `at`, or its arrival where `at` cannot be true."""
    at = logged.at
    if at - logged.received <= limits.CLOCK_SKEW:
        return at
    if isinstance(logged.event, Tick):
        # Admission refuses such a tick, but a stored log may hold one.
        believed = tick_lead(logged, last_tick) <= limits.TICK_LEAP
    else:
        believed = at - logged.received <= limits.STAMP_SKEW or (
            simulated is not None and at - simulated <= limits.CLOCK_LEAD
        )
    return at if believed else logged.received.astimezone(at.tzinfo)
