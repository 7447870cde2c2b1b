"""Where one version of an entry lies in time, leaving aside how it repeats."""

from datetime import date, datetime, time, tzinfo
from typing import NamedTuple

from nucleate.graph.recurrence.clocks import DAY, place, wall_of
from nucleate.graph.recurrence.spans import MICROSECOND, micros
from nucleate.graph.zones import named_zone
from nucleate.schemas import Calendar

CLOSED = ("cancelled", "completed")


class Occurrence(NamedTuple):
    entry: Calendar
    """The version that describes it."""

    start: datetime
    end: datetime
    all_day: bool
    original: datetime
    """Its name: the start that it had in its series, before any move. For a to-do that has both a
    start and a due time this is the start, as in RECURRENCE-ID."""

    @property
    def span(self) -> tuple[int, int]:
        """Its start and its length, in microseconds."""
        return micros(self.start), (self.end - self.start) // MICROSECOND

    def reaches(self, moment: datetime) -> bool:
        return self.end > moment or self.start >= moment


def zone_of(entry: Calendar, zone: tzinfo) -> tzinfo:
    return named_zone(entry.zone) if entry.zone else zone


def as_written(entry: Calendar, zone: tzinfo) -> Occurrence | None:
    is_todo = entry.kind == "todo"
    moment = (entry.due or entry.start) if is_todo else entry.start
    if moment is None or entry.status in CLOSED:
        return None
    zone = zone_of(entry, zone)
    start = place(moment, zone)
    until = None if is_todo else entry.end
    if isinstance(moment, datetime):
        end = max(start, place(until, zone)) if until else start
    else:
        end = place(max(moment + DAY, _rounded_up(until, zone)) if until else moment + DAY, zone)
    original = place(entry.start, zone) if is_todo and entry.start else start
    return Occurrence(entry, start, end, not isinstance(moment, datetime), original)


def _rounded_up(end: date, zone: tzinfo) -> date:
    if not isinstance(end, datetime):
        return end
    return day_meant(end, zone) if time() in (end.time(), wall_of(end, zone).time()) else end.date() + DAY


def day_meant(moment: date, zone: tzinfo) -> date:
    """The day that a time stands for in an all-day entry. Some programs write local midnight in UTC."""
    if not isinstance(moment, datetime):
        return moment
    wall = wall_of(moment, zone)
    return wall.date() if wall.time() == time() else moment.date()
