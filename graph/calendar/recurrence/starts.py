"""Expanding a rule into its starts, from any day on, without visiting the earlier ones."""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from itertools import compress, groupby, islice

from nucleate.graph.calendar.recurrence.clocks import (
    DAY,
    DAY_SECONDS,
    LATEST,
    from_seconds,
    in_zone,
    shifted,
    to_instant,
    to_seconds,
)
from nucleate.graph.calendar.recurrence.days import days_within, first_day_from
from nucleate.graph.calendar.recurrence.rule import (
    CACHED_RULES,
    PERIOD_MONTHS,
    PERIOD_SECONDS,
    RecurrenceRule,
    read_rule,
)
from nucleate.schemas.moments import LAST_YEAR, as_stored

MAX_EMPTY_PERIODS = 1000
"""A rule ends after this many empty periods in a row. Below DAILY, a whole day is one period."""

COUNTED_DAYS = 10_000
"""A COUNT that is not used up after this many matching days and empty periods is ignored."""

LAST_DAY = date(LAST_YEAR, 12, 31).toordinal()
LAST_SECOND = (LAST_DAY + 1) * DAY_SECONDS - 1
NEVER = range(LAST_DAY + 1, LAST_DAY + 1)


class TimesOfDay:
    """Seconds since midnight. A tick is the start of a period, or of a day in a longer period."""

    def __init__(self, rule: RecurrenceRule) -> None:
        period = PERIOD_SECONDS.get(rule.frequency)
        self._rule = rule
        self._tick = min(period or DAY_SECONDS, DAY_SECONDS)
        self._by_phase: dict[int, list[int]] = {}
        self._interval = rule.interval if self._tick < DAY_SECONDS else 1
        # A part as coarse as the tick says which ticks count. A finer one gives times inside each.
        self._counts, self._inside = b"\1", [0]
        for unit, size, values in ((1, 60, rule.seconds), (60, 60, rule.minutes), (3600, 24, rule.hours)):
            if unit >= self._tick:
                unused = bytes(len(self._counts))
                self._counts = b"".join(self._counts if value in values else unused for value in range(size))
            else:
                self._inside = [value * unit + finer for value in sorted(values) for finer in self._inside]
        if rule.positions and period == self._tick:
            self._inside = [self._inside[index] for index in chosen(rule.positions, len(self._inside))]

    def on(self, day: int) -> list[int]:
        if not self._inside:
            return []
        phase = (self._rule.first // self._tick - day * len(self._counts)) % self._interval
        if phase not in self._by_phase:
            ticks = compress(
                range(phase, len(self._counts), self._interval), self._counts[phase :: self._interval]
            )
            self._by_phase[phase] = [tick * self._tick + second for tick in ticks for second in self._inside]
        return self._by_phase[phase]


def repeats(rule: str, first: datetime, after: datetime) -> Iterator[datetime]:
    """The starts of an RRULE on the wall clock of `first`, from `after` on, each with a fixed offset.

    `first` is among them only if it fits the rule. An unreadable rule gives just `first`.
    """
    if readable := read_rule(rule, first.replace(tzinfo=None)):
        yield from starts(readable, first, after)
    elif (only := as_stored(first)) >= after:
        yield only


def starts(rule: RecurrenceRule, first: datetime, after: datetime) -> Iterator[datetime]:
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


def _in_order(rule: RecurrenceRule, first: datetime, zone: tzinfo, since: int) -> Iterator[datetime]:
    """Hold back the times that the clocks skip, since they land among the ones that follow."""
    skipped: deque[datetime] = deque()
    for seconds in wall_starts(rule, since):
        wall = from_seconds(seconds).replace(microsecond=first.microsecond)
        # Only `first` can say that it means the second of two equal times.
        start = in_zone(first, zone) if seconds == rule.first else to_instant(wall, zone)
        if start.astimezone(zone).replace(tzinfo=None) != wall:
            skipped.append(start)
            continue
        while skipped and skipped[0] <= start:
            yield skipped.popleft()
        yield start
    yield from skipped


def wall_starts(rule: RecurrenceRule, since: int) -> Iterator[int]:
    """Yield starts in wall-clock seconds, up to COUNT. The caller applies UNTIL, which may be an instant."""
    since = max(since, rule.first)
    return _regular_starts(rule, since) if rule.is_regular else _irregular_starts(rule, since)


def last_wall(rule: RecurrenceRule) -> int:
    """The latest start that COUNT allows."""
    if not rule.total:
        return LAST_SECOND
    if rule.is_regular:
        return min(
            rule.first + (rule.total - 1) * PERIOD_SECONDS[rule.frequency] * rule.interval, LAST_SECOND
        )
    return _last_counted(rule)


def _regular_starts(rule: RecurrenceRule, since: int) -> Iterator[int]:
    step = PERIOD_SECONDS[rule.frequency] * rule.interval
    return iter(range(since + (rule.first - since) % step, last_wall(rule) + 1, step))


def _irregular_starts(rule: RecurrenceRule, since: int) -> Iterator[int]:
    empty_periods = 0
    for day, times in days_with_times(rule, since // DAY_SECONDS):
        empty_periods = 0 if times else empty_periods + 1
        if empty_periods >= MAX_EMPTY_PERIODS:
            return
        midnight = day * DAY_SECONDS
        for index in range(bisect_left(times, since - midnight), len(times)):
            if (wall := midnight + times[index]) > _last_counted(rule):
                return
            yield wall


@lru_cache(CACHED_RULES)
def _last_counted(rule: RecurrenceRule) -> int:
    if not (left := rule.total):
        return LAST_SECOND
    for day, times in islice(days_with_times(rule, rule.first // DAY_SECONDS), COUNTED_DAYS):
        early = bisect_left(times, rule.first - day * DAY_SECONDS)
        if early + left <= len(times):
            return min(day * DAY_SECONDS + times[early + left - 1], LAST_SECOND)
        left -= len(times) - early
    return LAST_SECOND


def days_with_times(rule: RecurrenceRule, since: int) -> Iterator[tuple[int, list[int]]]:
    """Each day with its times, from the start of the period that holds the day `since`.

    An empty period gives one day without times, so that the caller can decide to give up.
    """
    times = TimesOfDay(rule)
    picks_days = rule.positions and rule.frequency in ("WEEKLY", *PERIOD_MONTHS)
    while day := first_day_from(rule.days, since):
        if (period := _period_from(rule, day)).start > LAST_DAY:
            return
        found = days_within(rule.days, period)
        if picks_days:
            matches = _picked(rule.positions, found, times.on(day))
        else:
            matches = [(one, times.on(one)) for one in found]
        yield from matches or [(period.start, [])]
        since = period.stop


def _picked(positions: frozenset[int], days: list[int], times: list[int]) -> list[tuple[int, list[int]]]:
    by_day = groupby(chosen(positions, len(days) * len(times)), lambda index: index // len(times))
    return [(days[nth], [times[index % len(times)] for index in indexes]) for nth, indexes in by_day]


@lru_cache(CACHED_RULES)
def chosen(positions: frozenset[int], size: int) -> tuple[int, ...]:
    """The indexes that BYSETPOS picks from a period with `size` candidates."""
    return tuple(sorted({at - 1 if at > 0 else size + at for at in positions if abs(at) <= size}))


def _period_from(rule: RecurrenceRule, day: int) -> range:
    """The days of the first period that INTERVAL keeps and that is not over before `day`."""
    first_day = rule.first // DAY_SECONDS
    if months := PERIOD_MONTHS.get(rule.frequency):
        month = (
            _next_in_interval(_month_of(day) // months, _month_of(first_day) // months, rule.interval)
            * months
        )
        return (
            range(_first_day_of(month), _first_day_of(month + months)) if month // 12 <= LAST_YEAR else NEVER
        )
    if rule.frequency == "WEEKLY":
        # Ordinal 1 is a Monday.
        origin = rule.days.week_start + 1
        start = _next_in_interval((day - origin) // 7, (first_day - origin) // 7, rule.interval) * 7 + origin
        return range(start, start + 7)
    seconds = PERIOD_SECONDS[rule.frequency]
    start = (
        _next_in_interval(day * DAY_SECONDS // seconds, rule.first // seconds, rule.interval)
        * seconds
        // DAY_SECONDS
    )
    return range(start, start + 1)


def _next_in_interval(period: int, first: int, interval: int) -> int:
    return period + (first - period) % interval


def _month_of(day: int) -> int:
    found = date.fromordinal(day)
    return found.year * 12 + found.month - 1


def _first_day_of(month: int) -> int:
    return date(month // 12, month % 12 + 1, 1).toordinal()
