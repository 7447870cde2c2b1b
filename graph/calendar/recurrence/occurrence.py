"""An entry's occurrences, with its added and excluded dates and the versions that change them."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, tzinfo
from heapq import merge
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from nucleate.graph.calendar.recurrence.clocks import (
    DAY,
    EARLIEST,
    LATEST,
    days_later,
    in_zone,
    is_on_clock,
    shifted,
    to_instant,
    wall_time,
)
from nucleate.graph.calendar.recurrence.rule import RecurrenceRule, read_rule
from nucleate.graph.calendar.recurrence.spans import FOREVER, MICROSECOND, Spans, micros
from nucleate.graph.calendar.recurrence.starts import last_allowed, starts
from nucleate.graph.core.clock import named_zone
from nucleate.schemas import Calendar

CLOSED = ("cancelled", "completed")

DAY_EDGES = (time(), time(23, 59, 59))


class Occurrence(NamedTuple):
    entry: Calendar
    """The version that describes it."""

    start: datetime
    end: datetime
    all_day: bool
    original: datetime
    """The start that it had in its series before any move, which identifies it, as in RECURRENCE-ID.

    For a to-do with both a start and a due time, this is the start.
    """

    @property
    def span(self) -> tuple[int, int]:
        """Its start and its length, in microseconds."""
        return micros(self.start), (self.end - self.start) // MICROSECOND

    def reaches(self, moment: datetime) -> bool:
        return self.end > moment or self.start >= moment


def occurrences(
    versions: Sequence[Calendar], zone: tzinfo, start: datetime, end: datetime | None = None
) -> Iterator[Occurrence]:
    """Like `EntryVersions.occurrences`, for a caller that asks only once."""
    combined = EntryVersions(zone)
    for entry in sorted(versions, key=_version_order):
        combined.put(entry)
    return combined.occurrences(start, end)


class Series:
    """`anchor` is the entry's DTSTART, and `zone` the space's."""

    def __init__(self, entry: Calendar, anchor: date, zone: tzinfo) -> None:
        self._entry = entry
        self._zone = zone_of(entry, zone)
        self.by_day = not isinstance(anchor, datetime)
        self.clock = self._clock(anchor)
        self._wall = wall_time(anchor, self.clock)
        self._first = to_instant(anchor, self._zone)
        self.rule = self._read_rule()
        self._excluded = {self.original(one) for one in entry.exdates if isinstance(one, datetime)}
        self._excluded_days = {one for one in entry.exdates if not isinstance(one, datetime)}
        self.listed = sorted(map(self.original, entry.rdates))
        """The starts that need no rule: DTSTART and each RDATE."""

        # Deleting a series from its first occurrence on leaves an UNTIL before its start.
        if not self.rule or self._first <= last_allowed(self.rule.until, self.clock):
            insort(self.listed, in_zone(self._first, self.clock))

    @property
    def original_inputs(self) -> tuple[object, ...]:
        """Everything that `original` depends on. When this changes, the overrides are matched again."""
        return self.by_day, self.clock, self._zone, self._wall.time(), self._wall.fold

    def original(self, moment: date) -> datetime:
        """The start in this series that an RDATE, EXDATE or RECURRENCE-ID means."""
        if self.by_day:
            return to_instant(day_meant(moment, self.clock), self.clock)
        if not isinstance(moment, datetime):
            return to_instant(datetime.combine(moment, self._wall.time()), self.clock)
        return in_zone(to_instant(moment, self._zone), self.clock)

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

    def _ruled(self, rule: RecurrenceRule, after: datetime, until: datetime) -> Iterator[datetime]:
        first = self._wall.replace(tzinfo=self.clock)
        if to_instant(self._wall, self.clock) != self._first:
            first = first.replace(fold=1)
        coming, previous = starts(rule, first, after), None
        while (start := next(coming, None)) and start <= until:
            day = self.day_of(start)
            if day in self._excluded_days or (self.by_day and day == previous):
                # The rest of the day may hold thousands of starts.
                coming = starts(rule, first, max(to_instant(day + DAY, self.clock), start + start.resolution))
            else:
                yield to_instant(day, self.clock) if self.by_day else start
            previous = day

    def _clock(self, anchor: date) -> tzinfo:
        """A bare offset stands for the space's zone if it agrees with it, and otherwise for itself."""
        if self._entry.zone or not isinstance(anchor, datetime) or not anchor.tzinfo:
            return self._zone
        return self._zone if is_on_clock(anchor, self._zone) else anchor.tzinfo

    def _read_rule(self) -> RecurrenceRule | None:
        rule = read_rule(self._entry.rrule, self._wall) if self._entry.rrule else None
        # Programs turn the last day of an all-day series into UTC without regard to its zone.
        if rule and self.by_day and isinstance(rule.until, datetime) and rule.until.time() in DAY_EDGES:
            return rule._replace(until=rule.until.date())
        return rule


class EntryVersions:
    """All the versions of one uid. Adding an override costs the same however many there are.

    `zone` is for dates and floating times in entries that name none.
    """

    def __init__(self, zone: tzinfo) -> None:
        self.zone = zone
        self._master: Calendar | None = None
        self._template: Occurrence | None = None
        self.series: Series | None = None
        self._originals: dict[date, datetime] = {}
        self._overrides: dict[datetime, dict[date, Calendar]] = {}
        self._moved: dict[datetime, Occurrence] = {}
        self._moved_spans: Spans[datetime] = Spans()
        self._ranges: set[datetime] = set()
        """The starts whose override also changes the later occurrences, up to the next of these."""

        self._overridden_run = EARLIEST, EARLIEST
        """The longest span seen in which every start of the series is overridden. A search skips it."""

    def put(self, entry: Calendar) -> None:
        if (named := entry.recurrence_id) is None:
            self._set_master(entry)
            return
        if self._master and not self.series:
            self._set_master(self._master, overridden=True)
        original = (
            self.series.original(named) if self.series else to_instant(named, zone_of(entry, self.zone))
        )
        if (before := self._originals.get(named)) and before != original:
            del self._overrides[before][named]
            self._overridden_run = EARLIEST, EARLIEST
            self._choose(before)
        self._originals[named] = original
        self._overrides.setdefault(original, {})[named] = entry
        self._choose(original)

    def _set_master(self, master: Calendar, *, overridden: bool = False) -> None:
        before = self.series and self.series.original_inputs
        self._master, self._template = master, as_written(master, self.zone)
        self.series, self._overridden_run = None, (EARLIEST, EARLIEST)
        if self._template and (overridden or self._originals or not _is_single(master)):
            anchor = master.start or master.due
            assert anchor
            self.series = Series(master, anchor, self.zone)
        if before != (self.series and self.series.original_inputs):
            for entry in [entry for overrides in self._overrides.values() for entry in overrides.values()]:
                self.put(entry)

    def _choose(self, original: datetime) -> None:
        """Where two overrides spell the same start differently, the newer wins."""
        if known := self._moved.pop(original, None):
            self._moved_spans.remove(*known.span, original)
        self._ranges.discard(original)
        if not (overrides := self._overrides[original]):
            del self._overrides[original]
            return
        newest = max(overrides.values(), key=_version_order)
        if newest.this_and_future:
            self._ranges.add(original)
        if written := as_written(newest, self.zone):
            self._moved[original] = written._replace(original=original)
            self._moved_spans.add(*written.span, original)

    def occurrences(self, start: datetime, end: datetime | None = None) -> Iterator[Occurrence]:
        """Those that overlap [start, end), by start. One without length counts if it starts inside."""
        if end is not None and end - EARLIEST <= start - EARLIEST:
            return
        for occurrence, takes_place in self._combined(start, end):
            if end is not None and occurrence.start >= end:
                return
            if takes_place and occurrence.reaches(start):
                yield occurrence

    def _combined(self, since: datetime, end: datetime | None) -> Iterator[tuple[Occurrence, bool]]:
        """Yield each with whether it takes place. Filtering before the merge would scan every moved one."""
        master, template, series = self._master, self._template, self.series
        if master and master.status in CLOSED:
            return iter(())
        if master and _is_single(master) and not self._originals:
            return iter([(template, True)] if template else ())
        moved = (
            (self._moved[original], not (series and series.excludes(original)))
            for _, original in self._moved_spans.overlapping(micros(since), FOREVER)
        )
        runs = self._runs(template, series, since, end or LATEST) if template and series else ()
        return merge(moved, *runs, key=lambda pair: (pair[0].start, pair[0].original))

    def _runs(
        self, template: Occurrence, series: Series, since: datetime, end: datetime
    ) -> Iterator[Iterator[tuple[Occurrence, bool]]]:
        """Split the series at each override that changes later occurrences. Leave out cancelled runs."""
        edges = [*sorted(self._ranges), LATEST]
        yield takewhile(lambda pair: pair[0].original < edges[0], self._regular(template, series, since, end))
        for first, stop in pairwise(edges):
            if override := self._moved.get(first):
                run = _rescheduled(override, series, since, end, stop)
                yield ((one, one.original not in self._overrides) for one in run)

    def _regular(
        self, template: Occurrence, series: Series, since: datetime, end: datetime
    ) -> Iterator[tuple[Occurrence, bool]]:
        first, last = self._overridden_run
        if not first <= since <= last:
            first = last = since
        unbroken = True
        for one in repetitions(template, series, last, end):
            takes_place = one.original not in self._overrides
            unbroken = unbroken and not (takes_place and one.reaches(since))
            if unbroken and one.start - first > self._overridden_run[1] - self._overridden_run[0]:
                self._overridden_run = first, one.start
            yield one, takes_place


def as_written(entry: Calendar, zone: tzinfo) -> Occurrence | None:
    is_todo = entry.kind == "todo"
    moment = (entry.due or entry.start) if is_todo else entry.start
    if moment is None or entry.status in CLOSED:
        return None
    zone = zone_of(entry, zone)
    start = to_instant(moment, zone)
    until = None if is_todo else entry.end
    if isinstance(moment, datetime):
        end = max(start, to_instant(until, zone)) if until else start
    else:
        end = to_instant(max(moment + DAY, _rounded_up(until, zone)) if until else moment + DAY, zone)
    original = to_instant(entry.start, zone) if is_todo and entry.start else start
    return Occurrence(entry, start, end, not isinstance(moment, datetime), original)


def zone_of(entry: Calendar, zone: tzinfo) -> tzinfo:
    return named_zone(entry.zone) if entry.zone else zone


def day_meant(moment: date, zone: tzinfo) -> date:
    """The day that a time stands for in an all-day entry. Some programs write local midnight in UTC."""
    if not isinstance(moment, datetime):
        return moment
    wall = wall_time(moment, zone)
    return wall.date() if wall.time() == time() else moment.date()


def _rounded_up(end: date, zone: tzinfo) -> date:
    if not isinstance(end, datetime):
        return end
    return day_meant(end, zone) if time() in (end.time(), wall_time(end, zone).time()) else end.date() + DAY


def repetitions(template: Occurrence, series: Series, since: datetime, end: datetime) -> Iterator[Occurrence]:
    """Repeat the template, in order of start: all that overlap the span, and perhaps a few on each side."""
    # Ends are cut off at LATEST, so the whole series would be searched for one that goes further.
    if since >= LATEST - DAY:
        return iter(())
    until = shifted(end, template.original - template.start + 2 * DAY)
    return (_by_days if template.all_day or series.by_day else _by_real_time)(template, series, since, until)


def _by_real_time(
    template: Occurrence, series: Series, since: datetime, until: datetime
) -> Iterator[Occurrence]:
    """RFC 5545 gives each occurrence the exact length of the first, whatever the clocks do."""
    to_start, to_end = template.start - template.original, template.end - template.original
    for original in series.originals(shifted(since, -to_end), until):
        start = in_zone(shifted(original, to_start), series.clock) if to_start else original
        end = in_zone(shifted(original, to_end), series.clock) if to_end else original
        yield Occurrence(template.entry, start, end, False, original)


def _by_days(template: Occurrence, series: Series, since: datetime, until: datetime) -> Iterator[Occurrence]:
    first, clock = series.day_of(template.original), series.clock
    to_start, to_end = ((series.day_of(edge) - first).days for edge in (template.start, template.end))
    time_of_day = time() if template.all_day else template.start.astimezone(clock).time()
    earliest = days_later(series.day_of(shifted(since)), -max(to_start, to_end - 1))
    for original in series.originals(to_instant(earliest, clock), until):
        day = series.day_of(original)
        start = to_instant(datetime.combine(days_later(day, to_start), time_of_day), clock)
        end = to_instant(days_later(day, to_end), clock) if template.all_day else start
        yield Occurrence(template.entry, start, end, template.all_day, original)


def _rescheduled(
    override: Occurrence, series: Series, since: datetime, end: datetime, stop: datetime
) -> Iterator[Occurrence]:
    """Give the starts from the override's to `stop` its length, and move them as far on the wall clock."""
    clock = zone_of(override.entry, series.clock) if override.all_day else series.clock
    shift = wall_time(override.start, clock) - wall_time(override.original, series.clock)
    length, days = override.end - override.start, (override.end.date() - override.start.date()).days
    after = max(override.original, shifted(since, -shift - length - 2 * DAY))
    for original in series.originals(after, min(stop, shifted(end, 2 * DAY - shift))):
        wall = wall_time(original, series.clock) + shift
        start = to_instant(wall, clock)
        until = days_later(wall.date(), days) if override.all_day else in_zone(shifted(start, length), clock)
        yield Occurrence(override.entry, start, to_instant(until, clock), override.all_day, original)


def _is_single(entry: Calendar) -> bool:
    return not (entry.rrule or entry.rdates or entry.exdates)


def _version_order(entry: Calendar) -> tuple[int, datetime, str]:
    return entry.sequence, entry.at or EARLIEST, str(entry.recurrence_id)
