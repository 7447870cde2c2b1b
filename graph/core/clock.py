"""Units of time, time zones, and which event times a space trusts.

A producer's clock may be wrong, so the time at which an event arrived puts a limit on its `at`.
"""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo

from nucleate.graph.core.log import LoggedEvent
from nucleate.schemas import Tick, limits
from nucleate.schemas.moments import as_stored

named_zone = cache(ZoneInfo)
"""ZoneInfo caches only a few zones, and reads the others from disk again."""

KAFKA_ORIGIN = re.compile(r"[\w.-]+:\d+:\d+")

HOUR = 3600.0
DAY = 24 * HOUR
"""Durations that are plain numbers are in seconds, throughout the graph."""


def zone_or_offset(name: str | None, moment: datetime) -> tzinfo:
    """Return the named zone or, without a name, the offset that the moment was written with."""
    offset = moment.utcoffset()
    return named_zone(name) if name else timezone(offset) if offset else UTC


def instant(moment: date, zone: tzinfo, day_at: time = time.min) -> datetime:
    """Turn a date or a time without a zone into an instant. A date gets the time of day `day_at`."""
    clock = moment if isinstance(moment, datetime) else datetime.combine(moment, day_at)
    return clock if clock.tzinfo else as_stored(clock.replace(tzinfo=zone))


def came_through_kafka(logged: LoggedEvent) -> bool:
    return bool(KAFKA_ORIGIN.fullmatch(logged.origin))


def tick_lead(logged: LoggedEvent, last_tick: datetime | None) -> timedelta:
    """Return how far a tick is ahead of both its arrival and the last tick. A simulated tick has no lead."""
    if not isinstance(logged.event, Tick) or logged.event.simulated:
        return timedelta()
    return logged.at - max(logged.received, last_tick or logged.received)


def simulated_until(logged: LoggedEvent, last_tick: datetime | None) -> datetime | None:
    """Return the time of the last tick, if that was still in the future when this event arrived."""
    return last_tick if last_tick and last_tick - logged.received > limits.CLOCK_SKEW else None


def trusted_time(logged: LoggedEvent, last_tick: datetime | None, simulated: datetime | None) -> datetime:
    """Return the event's `at`, or the time of its arrival if `at` is too far in the future to be true."""
    at = logged.at
    if at - logged.received <= limits.CLOCK_SKEW:
        return at
    if isinstance(logged.event, Tick):
        # Admission refuses such a tick, but a stored log may hold one.
        trusted = tick_lead(logged, last_tick) <= limits.TICK_LEAP
    else:
        trusted = at - logged.received <= limits.STAMP_SKEW or (
            simulated is not None and at - simulated <= limits.CLOCK_LEAD
        )
    return at if trusted else logged.received.astimezone(at.tzinfo)
