"""Combine an entry with the versions that move or cancel its occurrences."""

from collections.abc import Iterator, Sequence
from datetime import datetime, tzinfo
from heapq import merge
from operator import attrgetter

from nucleate.graph.recurrence.clocks import EARLIEST, place
from nucleate.graph.recurrence.copies import copies
from nucleate.graph.recurrence.occurrence import CLOSED, Occurrence, as_written, zone_of
from nucleate.graph.recurrence.series import Series
from nucleate.schemas import Calendar

_order = attrgetter("start", "original")


def occurrences(
    versions: Sequence[Calendar], zone: tzinfo, start: datetime, end: datetime | None = None
) -> Iterator[Occurrence]:
    """The occurrences of one uid that overlap [start, end), by start. One without length counts
    if it starts inside. `zone` is for dates and floating times in entries that name none."""
    if end is not None and end - EARLIEST <= start - EARLIEST:
        return
    if len(versions) == 1 and _is_single(entry := versions[0]):
        only = as_written(entry, zone)
        if only and only.reaches(start) and (end is None or only.start < end):
            yield only
        return
    for occurrence in _combined(versions, zone, start):
        if end is not None and occurrence.start >= end:
            return
        if occurrence.reaches(start):
            yield occurrence


def _is_single(entry: Calendar) -> bool:
    return not (entry.rrule or entry.rdates or entry.exdates or entry.recurrence_id)


def _combined(versions: Sequence[Calendar], zone: tzinfo, since: datetime) -> Iterator[Occurrence]:
    master = next((entry for entry in versions if entry.recurrence_id is None), None)
    if master and master.status in CLOSED:
        return iter(())
    model = as_written(master, zone) if master else None
    anchor = master and (master.start or master.due)
    series = Series(master, anchor, zone) if master and model and anchor else None
    overrides = _overrides(versions, series, zone)
    moved = [
        written._replace(original=original)
        for original, entry in overrides.items()
        if (written := as_written(entry, zone)) and not (series and series.excludes(original))
    ]
    regular = copies(model, series, since) if model and series else ()
    unmoved = (one for one in regular if one.original not in overrides)
    return merge(sorted(moved, key=_order), unmoved, key=_order)


def _overrides(versions: Sequence[Calendar], series: Series | None, zone: tzinfo) -> dict[datetime, Calendar]:
    """By the start that each replaces. Where two spell the same start differently, the newer wins."""
    return {
        series.original(named) if series else place(named, zone_of(entry, zone)): entry
        for entry in sorted(versions, key=_age)
        if (named := entry.recurrence_id)
    }


def _age(entry: Calendar) -> tuple[int, datetime, str]:
    return entry.sequence, entry.at or EARLIEST, str(entry.recurrence_id)
