"""A rule's starts as instants."""

from collections import deque
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from nucleate.graph.recurrence.clocks import DAY, LATEST, from_seconds, place, seen_in, shifted, to_seconds
from nucleate.graph.recurrence.rule import Rule, read_rule
from nucleate.graph.recurrence.walls import walls
from nucleate.schemas.moments import as_stored


def repeats(rule: str, first: datetime, after: datetime) -> Iterator[datetime]:
    """The starts of an RRULE on the wall clock of `first`, from `after` on, each with a fixed offset.

    `first` is among them only if it fits the rule. An unreadable rule gives just `first`.
    """
    if readable := read_rule(rule, first.replace(tzinfo=None)):
        yield from starts(readable, first, after)
    elif (only := as_stored(first)) >= after:
        yield only


def starts(rule: Rule, first: datetime, after: datetime) -> Iterator[datetime]:
    zone = first.tzinfo or UTC
    after = max(shifted(after), shifted(first))
    until = last_allowed(rule.until, zone)
    if after > until:
        return
    previous = None
    for start in _in_order(rule, first, zone, _earliest_wall(after, zone)):
        if start > until:
            return
        if start >= after and start != previous:
            yield (previous := start)


def last_allowed(until: date | None, zone: tzinfo) -> datetime:
    if until is None or until.year >= LATEST.year:
        return LATEST
    moment = until if isinstance(until, datetime) else datetime.combine(until, time.max)
    return shifted(moment if moment.tzinfo else moment.replace(tzinfo=zone))


def _earliest_wall(after: datetime, zone: tzinfo) -> int:
    # A time that the clocks have just skipped lands later than it reads.
    offset = min(moment.astimezone(zone).utcoffset() or timedelta() for moment in (after, after - DAY))
    return to_seconds(after + offset)


def _in_order(rule: Rule, first: datetime, zone: tzinfo, since: int) -> Iterator[datetime]:
    """Hold back the times that the clocks skip, since they land among the ones that follow."""
    skipped: deque[datetime] = deque()
    for seconds in walls(rule, since):
        wall = from_seconds(seconds).replace(microsecond=first.microsecond)
        # Only `first` can say that it means the second of two equal times.
        start = seen_in(first, zone) if seconds == rule.first else place(wall, zone)
        if start.astimezone(zone).replace(tzinfo=None) != wall:
            skipped.append(start)
            continue
        while skipped and skipped[0] <= start:
            yield skipped.popleft()
        yield start
    yield from skipped
