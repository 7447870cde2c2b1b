"""The starts that an entry's rule, added dates and excluded dates leave, before any is moved."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator
from datetime import date, datetime, time, tzinfo
from heapq import merge
from itertools import groupby

from nucleate.graph.recurrence.clocks import DAY, is_on_clock, place, seen_in, wall_of
from nucleate.graph.recurrence.occurrence import day_meant, zone_of
from nucleate.graph.recurrence.rule import Rule, read_rule
from nucleate.graph.recurrence.starts import last_allowed, starts
from nucleate.schemas import Calendar

DAY_EDGES = (time(), time(23, 59, 59))


class Series:
    """`anchor` is the entry's DTSTART, and `zone` the space's."""

    def __init__(self, entry: Calendar, anchor: date, zone: tzinfo) -> None:
        self._entry = entry
        self._zone = zone_of(entry, zone)
        self.by_day = not isinstance(anchor, datetime)
        self.clock = self._clock(anchor)
        self._wall = wall_of(anchor, self.clock)
        self._first = place(anchor, self._zone)
        self.rule = self._read_rule()
        self._excluded = {self.original(one) for one in entry.exdates if isinstance(one, datetime)}
        self._excluded_days = {one for one in entry.exdates if not isinstance(one, datetime)}
        self.listed = sorted(map(self.original, entry.rdates))
        """The starts that need no rule: DTSTART and each RDATE."""

        # Deleting a series from its first occurrence on leaves an UNTIL before its start.
        if not self.rule or self._first <= last_allowed(self.rule.until, self.clock):
            insort(self.listed, seen_in(self._first, self.clock))

    @property
    def naming(self) -> tuple[object, ...]:
        """All that `original` depends on."""
        return self.by_day, self.clock, self._zone, self._wall.time(), self._wall.fold

    def original(self, moment: date) -> datetime:
        """The start in this series that an RDATE, EXDATE or RECURRENCE-ID means."""
        if self.by_day:
            return place(day_meant(moment, self.clock), self.clock)
        if not isinstance(moment, datetime):
            return place(datetime.combine(moment, self._wall.time()), self.clock)
        return seen_in(place(moment, self._zone), self.clock)

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.clock).date()

    def excludes(self, original: datetime) -> bool:
        return original in self._excluded or self.day_of(original) in self._excluded_days

    def originals(self, after: datetime, until: datetime) -> Iterator[datetime]:
        """`until` ends the search, which would otherwise go through every excluded start that follows."""
        indexes = range(bisect_left(self.listed, after), bisect_right(self.listed, until))
        ruled = self._ruled(self.rule, after, until) if self.rule else ()
        in_order = merge(map(self.listed.__getitem__, indexes), ruled)
        return (one for one, _ in groupby(in_order) if not self.excludes(one))

    def _ruled(self, rule: Rule, after: datetime, until: datetime) -> Iterator[datetime]:
        first = self._wall.replace(tzinfo=self.clock)
        if place(self._wall, self.clock) != self._first:
            first = first.replace(fold=1)
        coming, previous = starts(rule, first, after), None
        while (start := next(coming, None)) and start <= until:
            day = self.day_of(start)
            if day in self._excluded_days or (self.by_day and day == previous):
                # The rest of the day may hold thousands of starts.
                coming = starts(rule, first, max(place(day + DAY, self.clock), start + start.resolution))
            else:
                yield place(day, self.clock) if self.by_day else start
            previous = day

    def _clock(self, anchor: date) -> tzinfo:
        """A bare offset stands for the space's zone if it agrees with it, and otherwise for itself."""
        if self._entry.zone or not isinstance(anchor, datetime) or not anchor.tzinfo:
            return self._zone
        return self._zone if is_on_clock(anchor, self._zone) else anchor.tzinfo

    def _read_rule(self) -> Rule | None:
        rule = read_rule(self._entry.rrule, self._wall) if self._entry.rrule else None
        # Programs turn the last day of an all-day series into UTC without regard to its zone.
        if rule and self.by_day and isinstance(rule.until, datetime) and rule.until.time() in DAY_EDGES:
            return rule._replace(until=rule.until.date())
        return rule
