"""Lay an entry's first occurrence over each start of its series."""

from collections.abc import Iterator
from datetime import datetime, time

from nucleate.graph.recurrence.clocks import DAY, LATEST, days_later, place, seen_in, shifted
from nucleate.graph.recurrence.occurrence import Occurrence
from nucleate.graph.recurrence.series import Series


def copies(model: Occurrence, series: Series, since: datetime, end: datetime) -> Iterator[Occurrence]:
    """In order of start: all that overlap the span, and perhaps a few on either side of it."""
    # Ends are cut off at LATEST, so the whole series would be searched for one that goes further.
    if since >= LATEST - DAY:
        return iter(())
    until = shifted(end, model.original - model.start + 2 * DAY)
    return (_by_days if model.all_day or series.by_day else _by_real_time)(model, series, since, until)


def _by_real_time(
    model: Occurrence, series: Series, since: datetime, until: datetime
) -> Iterator[Occurrence]:
    """RFC 5545 gives each occurrence the exact length of the first, whatever the clocks do."""
    to_start, to_end = model.start - model.original, model.end - model.original
    for original in series.originals(shifted(since, -to_end), until):
        start = seen_in(shifted(original, to_start), series.clock) if to_start else original
        end = seen_in(shifted(original, to_end), series.clock) if to_end else original
        yield Occurrence(model.entry, start, end, False, original)


def _by_days(model: Occurrence, series: Series, since: datetime, until: datetime) -> Iterator[Occurrence]:
    first, clock = series.day_of(model.original), series.clock
    to_start, to_end = ((series.day_of(edge) - first).days for edge in (model.start, model.end))
    time_of_day = time() if model.all_day else model.start.astimezone(clock).time()
    earliest = days_later(series.day_of(shifted(since)), -max(to_start, to_end - 1))
    for original in series.originals(place(earliest, clock), until):
        day = series.day_of(original)
        start = place(datetime.combine(days_later(day, to_start), time_of_day), clock)
        end = place(days_later(day, to_end), clock) if model.all_day else start
        yield Occurrence(model.entry, start, end, model.all_day, original)
