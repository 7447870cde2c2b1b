"""Combine an entry with the versions that move or cancel its occurrences."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, tzinfo
from heapq import merge

from nucleate.graph.recurrence.clocks import EARLIEST, LATEST, place
from nucleate.graph.recurrence.copies import copies
from nucleate.graph.recurrence.occurrence import CLOSED, Occurrence, as_written, zone_of
from nucleate.graph.recurrence.series import Series
from nucleate.graph.recurrence.spans import FOREVER, Spans, micros
from nucleate.schemas import Calendar


def occurrences(
    versions: Sequence[Calendar], zone: tzinfo, start: datetime, end: datetime | None = None
) -> Iterator[Occurrence]:
    """As `Versions.occurrences`, for a single question."""
    combined = Versions(zone)
    for entry in sorted(versions, key=_age):
        combined.put(entry)
    return combined.occurrences(start, end)


class Versions:
    """All the versions of one uid. Adding an override costs the same however many there are.

    `zone` is for dates and floating times in entries that name none.
    """

    def __init__(self, zone: tzinfo) -> None:
        self.zone = zone
        self._master: Calendar | None = None
        self._model: Occurrence | None = None
        self.series: Series | None = None
        self._originals: dict[date, datetime] = {}
        self._overrides: dict[datetime, dict[date, Calendar]] = {}
        self._moved: dict[datetime, Occurrence] = {}
        self._moved_spans: Spans[datetime] = Spans()
        self._overridden_run = EARLIEST, EARLIEST
        """The longest span seen in which every start of the series is overridden. A search skips it."""

    def put(self, entry: Calendar) -> None:
        if (named := entry.recurrence_id) is None:
            self._set_master(entry)
            return
        if self._master and not self.series:
            self._set_master(self._master, overridden=True)
        original = self.series.original(named) if self.series else place(named, zone_of(entry, self.zone))
        if self._originals.get(named) != original:
            self.drop(named)
        self._originals[named] = original
        self._overrides.setdefault(original, {})[named] = entry
        self._choose(original)

    def drop(self, recurrence_id: date | None) -> None:
        if recurrence_id is None:
            self._set_master(None)
        elif original := self._originals.pop(recurrence_id, None):
            del self._overrides[original][recurrence_id]
            self._overridden_run = EARLIEST, EARLIEST
            self._choose(original)

    def _set_master(self, master: Calendar | None, *, overridden: bool = False) -> None:
        before = self.series and self.series.naming
        self._master, self._model = master, as_written(master, self.zone) if master else None
        self.series, self._overridden_run = None, (EARLIEST, EARLIEST)
        if master and self._model and (overridden or self._originals or not _is_single(master)):
            anchor = master.start or master.due
            assert anchor
            self.series = Series(master, anchor, self.zone)
        if before != (self.series and self.series.naming):
            for entry in [entry for rivals in self._overrides.values() for entry in rivals.values()]:
                self.put(entry)

    def _choose(self, original: datetime) -> None:
        """Where two overrides spell the same start differently, the newer wins."""
        if known := self._moved.pop(original, None):
            self._moved_spans.remove(*known.span, original)
        if not (rivals := self._overrides[original]):
            del self._overrides[original]
        elif written := as_written(max(rivals.values(), key=_age), self.zone):
            self._moved[original] = written._replace(original=original)
            self._moved_spans.add(*written.span, original)

    def occurrences(self, start: datetime, end: datetime | None = None) -> Iterator[Occurrence]:
        """Those that overlap [start, end), by start. One without length counts if it starts inside."""
        if end is not None and end - EARLIEST <= start - EARLIEST:
            return
        for occurrence, stands in self._combined(start, end):
            if end is not None and occurrence.start >= end:
                return
            if stands and occurrence.reaches(start):
                yield occurrence

    def _combined(self, since: datetime, end: datetime | None) -> Iterator[tuple[Occurrence, bool]]:
        """Each with whether it takes place. Filtering before the merge would read past every moved one."""
        master, model, series = self._master, self._model, self.series
        if master and master.status in CLOSED:
            return iter(())
        if master and _is_single(master) and not self._originals:
            return iter([(model, True)] if model else ())
        moved = (
            (self._moved[original], not (series and series.excludes(original)))
            for _, original in self._moved_spans.overlapping(micros(since), FOREVER)
        )
        regular = self._regular(model, series, since, end or LATEST) if model and series else ()
        return merge(moved, regular, key=lambda pair: (pair[0].start, pair[0].original))

    def _regular(
        self, model: Occurrence, series: Series, since: datetime, end: datetime
    ) -> Iterator[tuple[Occurrence, bool]]:
        first, last = self._overridden_run
        if not first <= since <= last:
            first = last = since
        unbroken = True
        for one in copies(model, series, last, end):
            stands = one.original not in self._overrides
            unbroken = unbroken and not (stands and one.reaches(since))
            if unbroken and one.start - first > self._overridden_run[1] - self._overridden_run[0]:
                self._overridden_run = first, one.start
            yield one, stands


def _is_single(entry: Calendar) -> bool:
    return not (entry.rrule or entry.rdates or entry.exdates)


def _age(entry: Calendar) -> tuple[int, datetime, str]:
    return entry.sequence, entry.at or EARLIEST, str(entry.recurrence_id)
