"""Parsing an RRULE, and filling in from DTSTART what the rule leaves out."""

import re
from datetime import date, datetime
from functools import lru_cache
from typing import NamedTuple

from nucleate.graph.calendar.recurrence.clocks import DAY_SECONDS, to_seconds
from nucleate.graph.calendar.recurrence.days import DayFilter

CACHED_RULES = 1024

PERIOD_SECONDS = {
    "SECONDLY": 1,
    "MINUTELY": 60,
    "HOURLY": 3600,
    "DAILY": DAY_SECONDS,
    "WEEKLY": 7 * DAY_SECONDS,
}
PERIOD_MONTHS = {"MONTHLY": 1, "YEARLY": 12}
WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
RANGES = {
    "BYSECOND": range(61),
    "BYMINUTE": range(60),
    "BYHOUR": range(24),
    "BYMONTH": range(1, 13),
    "BYMONTHDAY": range(-31, 32),
    "BYYEARDAY": range(-366, 367),
    "BYWEEKNO": range(-53, 54),
    "BYSETPOS": range(-366, 367),
}
PARTS = {"FREQ", "INTERVAL", "COUNT", "UNTIL", "WKST", "BYDAY", *RANGES}
IGNORED_PARTS = re.compile(r"X-.*|RSCALE=GREGORIAN|SKIP=OMIT|COUNT=(?:0|-1)|\w*=?")
"""Parts that change nothing. Some programs write a count of 0 or -1 for "no count"."""


class RecurrenceRule(NamedTuple):
    first: int
    """DTSTART, in wall-clock seconds."""

    frequency: str
    interval: int
    total: int | None
    """COUNT. A tuple already has a `count`."""

    until: date | None
    days: DayFilter
    hours: frozenset[int]
    minutes: frozenset[int]
    seconds: frozenset[int]
    positions: frozenset[int]
    is_regular: bool
    """Whether its starts are all equally far apart on the wall clock."""


@lru_cache(CACHED_RULES)
def read_rule(text: str, first: datetime) -> RecurrenceRule | None:
    """Return None for a rule that cannot be read. `first` is a wall-clock time without a zone."""
    try:
        return _rule(parts_of("".join(text.upper().split()).removeprefix("RRULE:")), first)
    except ValueError:
        return None


def parts_of(text: str) -> dict[str, str]:
    """Split a rule into its parts, without the ignored ones. The text is in upper case and has no spaces."""
    parts = (part.partition("=") for part in text.split(";") if not IGNORED_PARTS.fullmatch(part))
    return {name: value for name, _, value in parts}


def _rule(parts: dict[str, str], first: datetime) -> RecurrenceRule:
    frequency = parts.get("FREQ", "")
    if frequency not in PERIOD_SECONDS | PERIOD_MONTHS or not parts.keys() <= PARTS:
        raise ValueError(parts)
    period = PERIOD_SECONDS.get(frequency, DAY_SECONDS)

    def clock(name: str, unit: int, values: int, own: int) -> frozenset[int]:
        # A leap second is read as the one before it.
        stated = frozenset(min(value, values - 1) for value in _numbers(parts, name))
        return stated or frozenset(range(values) if period <= unit else [own])

    return RecurrenceRule(
        first=to_seconds(first),
        frequency=frequency,
        interval=_positive(parts.get("INTERVAL", "1")),
        total=_positive(parts["COUNT"]) if "COUNT" in parts else None,
        until=_until(parts["UNTIL"]) if "UNTIL" in parts else None,
        days=_days(parts, first),
        hours=clock("BYHOUR", 3600, 24, first.hour),
        minutes=clock("BYMINUTE", 60, 60, first.minute),
        seconds=clock("BYSECOND", 1, 60, first.second),
        positions=_numbers(parts, "BYSETPOS"),
        is_regular=frequency in PERIOD_SECONDS and not any(name.startswith("BY") for name in parts),
    )


def _days(parts: dict[str, str], first: datetime) -> DayFilter:
    frequency = parts["FREQ"]
    months, month_days = _numbers(parts, "BYMONTH"), _numbers(parts, "BYMONTHDAY")
    weekdays = frozenset(_weekday(text, frequency) for text in parts.get("BYDAY", "").split(",") if text)
    if not parts.keys() & {"BYDAY", "BYMONTHDAY", "BYYEARDAY", "BYWEEKNO"}:
        if frequency == "YEARLY":
            months = months or frozenset([first.month])
        if frequency in PERIOD_MONTHS:
            month_days = frozenset([first.day])
        if frequency == "WEEKLY":
            weekdays = frozenset([(first.weekday(), 0)])
    return DayFilter(
        # Naming the months makes "2TU" count within each of them, not within the year.
        months=months or frozenset(RANGES["BYMONTH"] if frequency == "MONTHLY" else ()),
        month_days=month_days,
        year_days=_numbers(parts, "BYYEARDAY"),
        weeks=_numbers(parts, "BYWEEKNO"),
        weekdays=weekdays or frozenset((day, 0) for day in range(len(WEEKDAYS))),
        week_start=WEEKDAYS.index(parts.get("WKST", "MO")),
    )


def _weekday(text: str, frequency: str) -> tuple[int, int]:
    nth = int(text[:-2] or 0)
    return WEEKDAYS.index(text[-2:]), nth if frequency in PERIOD_MONTHS else 0


def _numbers(parts: dict[str, str], name: str) -> frozenset[int]:
    numbers = frozenset(int(text) for text in parts.get(name, "").split(",") if text)
    allowed = RANGES[name]
    if any(number not in allowed for number in numbers) or (allowed.start < 0 and 0 in numbers):
        raise ValueError(name)
    return numbers


def _positive(text: str) -> int:
    if (number := int(text)) < 1:
        raise ValueError(text)
    return number


def _until(text: str) -> date:
    day = text.rstrip("TZ")
    return date.fromisoformat(day) if len(day) <= len("2025-06-09") else datetime.fromisoformat(text)
