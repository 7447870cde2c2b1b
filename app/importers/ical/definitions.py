"""What a VTIMEZONE says: which offset holds at which wall-clock time."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime, timedelta
from itertools import islice, takewhile

from icalendar import vUTCOffset

from nucleate.importers.ical.components import Component
from nucleate.importers.ical.values import as_datetime, expand, read_rule, read_time

FIRST_YEAR, LAST_YEAR = 1900, 2100
"""The years for which rules are worked out. Outlook starts its rules in 1601."""

SLACK = timedelta(hours=6)
"""Programs often get the hour of a change wrong, so clocks are not compared this close to one."""

_read_offset: Callable[[str], timedelta] = vUTCOffset.from_ical


class Definition:
    def __init__(self, zone: Component) -> None:
        changes = sorted(
            change
            for part in zone.children
            if part.name in ("STANDARD", "DAYLIGHT")
            for change in _changes(part)
        )
        if not changes:
            raise ValueError("the zone has no offsets")
        self._walls = [wall for wall, _, _ in changes]
        self._offsets = [changes[0][1], *(after for _, _, after in changes)]

    def offset(self, wall: datetime) -> timedelta:
        return self._offsets[bisect_right(self._walls, wall)]

    def probes(self, years: Iterable[int]) -> list[tuple[datetime, timedelta]]:
        """Times in `years`, with their offsets, that tell this zone from others."""
        walls: list[datetime] = []
        for year in years:
            changes = [wall for wall in self._walls if wall.year == year]
            walls += (wall + step for wall in changes for step in (-SLACK, SLACK))
            walls += (as_datetime(date(year, month, 15)) for month in range(1, 13))
        return [(wall, self.offset(wall)) for wall in walls]


def _changes(part: Component) -> Iterator[tuple[datetime, timedelta, timedelta]]:
    """Each change of the clocks as (wall-clock time, offset before, offset after)."""
    after = _read_offset(part.text("TZOFFSETTO").replace(":", ""))
    before = _read_offset(text.replace(":", "")) if (text := part.text("TZOFFSETFROM")) else after
    for onset in _onsets(part, before):
        # RFC 5545 reads a time that the change skips with the offset before it.
        yield onset + max(after - before, timedelta()), before, after


def _onsets(part: Component, before: timedelta) -> Iterator[datetime]:
    def wall(text: str) -> datetime:
        moment = as_datetime(read_time(text))
        return moment.replace(tzinfo=None) + before if moment.tzinfo else moment

    yield (start := wall(part.text("DTSTART") or f"{FIRST_YEAR}0101"))
    yield from (wall(text) for dates in part.every("RDATE") for text in dates.texts)
    if not (written := part.first("RRULE")):
        return
    rule = read_rule(written.value)
    if rule["FREQ"] != "YEARLY":
        raise ValueError("clocks change by yearly rules")
    until = wall(rule.pop("UNTIL", f"{LAST_YEAR}1231"))
    if start.year < FIRST_YEAR and "COUNT" not in rule:
        start = start.replace(year=FIRST_YEAR)
    yield from islice(
        takewhile(lambda onset: onset <= until, expand(rule, start)), LAST_YEAR - FIRST_YEAR + 1
    )
